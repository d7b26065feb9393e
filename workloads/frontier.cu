// Few vertices are active, with unequal degrees: BFS (1) and shortest paths (2). Arguments: vertices, and one
// or both.
#include <cuda_runtime.h>
#include <heddle/collect.h>

#include <functional>
#include <queue>
#include <vector>

#include "host_support.h"
#include "power_law_graph.h"

constexpr int kBlockSize = 256;
constexpr int kFar = 1 << 30;

__global__ void breadth_first(int count, const int* edge_start, const int* neighbours, const int* /*weights*/,
                              int round, int* distance, int* /*due*/, int* changed) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= count || distance[vertex] != round) return;
  for (int edge = edge_start[vertex], end = edge_start[vertex + 1]; edge < end; ++edge) {
    HEDDLE_COLLECT;
    int neighbour = neighbours[edge];
    if (distance[neighbour] != kFar) continue;
    distance[neighbour] = round + 1;
    *changed = 1;
  }
}

/// `due` is the last round in which a vertex must tell its neighbours.
__global__ void shortest_paths(int count, const int* edge_start, const int* neighbours, const int* weights,
                               int round, int* distance, int* due, int* changed) {
  int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= count || due[vertex] < round) return;
  int own = distance[vertex];
  for (int edge = edge_start[vertex], end = edge_start[vertex + 1]; edge < end; ++edge) {
    HEDDLE_COLLECT;
    int neighbour = neighbours[edge], through = own + weights[edge];
    if (atomicMin(&distance[neighbour], through) <= through) continue;
    due[neighbour] = round + 1;
    *changed = 1;
  }
}

static std::vector<int> dijkstra(const Graph& graph, const std::vector<int>& weights) {
  std::vector<int> distance(graph.edge_start.size() - 1, kFar);
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> nearest;
  for (nearest.emplace(0, 0); !nearest.empty();) {
    const auto [length, vertex] = nearest.top();
    nearest.pop();
    if (distance[vertex] != kFar) continue;
    distance[vertex] = length;
    for (int edge = graph.edge_start[vertex]; edge < graph.edge_start[vertex + 1]; ++edge)
      nearest.emplace(length + weights[edge], graph.neighbours[edge]);
  }
  return distance;
}

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 16) + 1;
  const Graph graph = make_power_law_graph(count);
  int* edge_start = copy_to_device(graph.edge_start);
  int* neighbours = copy_to_device(graph.neighbours);
  bool ok = true;
  for (const int part : chosen_parts(argc, argv, 2)) {
    std::vector<int> weights(graph.neighbours.size()), start(count, kFar), due(count, -1);
    for (int& weight : weights) weight = part == 1 ? 1 : 4 + next_random() % 4;
    start[0] = due[0] = 0;
    int *device_weights = copy_to_device(weights), *distance = copy_to_device(start),
        *device_due = copy_to_device(due);
    int* changed = copy_to_device(std::vector{1});
    for (int round = 0; copy_to_host(changed, 1)[0] != 0; ++round) {
      cudaMemset(changed, 0, sizeof(int));
      (part == 1 ? breadth_first : shortest_paths)<<<(count + kBlockSize - 1) / kBlockSize, kBlockSize>>>(
          count, edge_start, neighbours, device_weights, round, distance, device_due, changed);
    }
    ok &= copy_to_host(distance, count) == dijkstra(graph, weights);
  }
  return verdict(ok);
}
