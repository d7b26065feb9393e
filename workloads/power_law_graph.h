// A graph with a few hubs and many vertices of low degree.
#pragma once

#include <utility>
#include <vector>

#include "host_support.h"

constexpr int kEdgesPerNewVertex = 2;

struct Graph {
  std::vector<int> edge_start;
  std::vector<int> neighbours;
};

// Preferential attachment: a new vertex links to old ones in proportion to their degree.
// Vertices are numbered in shuffled order so that the hubs do not share a warp.
inline Graph make_power_law_graph(int vertex_count) {
  std::vector<int> order(vertex_count);
  for (int i = 0; i < vertex_count; ++i) {
    order[i] = i;
    std::swap(order[i], order[next_random() % (i + 1)]);
  }
  std::vector<std::vector<int>> adjacency(vertex_count);
  std::vector<int> endpoints = {order[0]};
  for (int i = 1; i < vertex_count; ++i) {
    const size_t old_endpoints = endpoints.size();
    for (int edge = 0; edge < kEdgesPerNewVertex; ++edge) {
      int from = order[i], to = endpoints[next_random() % old_endpoints];
      adjacency[from].push_back(to);
      adjacency[to].push_back(from);
      endpoints.push_back(from);
      endpoints.push_back(to);
    }
  }
  Graph graph;
  graph.edge_start.push_back(0);
  for (const std::vector<int>& list : adjacency) {
    graph.neighbours.insert(graph.neighbours.end(), list.begin(), list.end());
    graph.edge_start.push_back(graph.neighbours.size());
  }
  return graph;
}
