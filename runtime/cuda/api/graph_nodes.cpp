// Making graphs node by node.
#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "runtime/cuda/launch.h"
#include "runtime/cuda/transfer.h"

using namespace heddle;
using namespace heddle::cuda;

namespace {

using Content = decltype(Graph::Node::content);

GraphTable& graphs(Call& call) { return call.context().graphs; }

size_t index_in(Call& call, cudaGraph_t graph, cudaGraphNode_t node) {
  const GraphTable::Place& place = graphs(call).nodes.at(node);
  require(place.graph == graph, "a node belongs to another graph");
  return place.index;
}

Graph::Node& node_at(Call& call, cudaGraphNode_t node) {
  const GraphTable::Place& place = graphs(call).nodes.at(node);
  return graphs(call).drafts.at(place.graph).graph.nodes[place.index];
}

/// Where a new node goes.
struct Site {
  cudaGraphNode_t* node;
  cudaGraph_t graph;
  const cudaGraphNode_t* after;
  size_t count;
};

cudaError_t add(const Site& site, const std::function<Content(Call&)>& content,
                const char* name = __builtin_FUNCTION()) {
  return serve(
      [&](Call& call) {
        cudaGraphNode_t& handle = output(site.node);
        require(site.after != nullptr || site.count == 0, "the dependencies are null");
        Graph::Node node{content(call), {}};
        for (const cudaGraphNode_t earlier : std::span(site.after, site.count))
          require(node.after.insert(index_in(call, site.graph, earlier)).second,
                  "a dependency is named twice");
        handle = graphs(call).add(site.graph, std::move(node));
      },
      name);
}

/// Gathers the transfers that a call submits, as one.
class TransferSink final : public runtime::WorkSink {
 public:
  void take(const runtime::Stream&, runtime::Work work) override {
    parts_.push_back(std::get<runtime::Transfer>(std::move(work)));
  }

  runtime::Transfer whole() const {
    const auto perform = [parts = parts_] {
      for (const runtime::Transfer& part : parts) part.perform();
    };
    return {perform, parts_.empty() ? runtime::Transfer::Kind::kCopy : parts_.front().kind};
  }

 private:
  std::vector<runtime::Transfer> parts_;
};

/// A copy node is what an asynchronous call would have submitted, and is checked by that call.
cudaError_t add_copy(const Site& site, const std::function<cudaError_t(cudaStream_t)>& submit,
                     const char* name = __builtin_FUNCTION()) {
  TransferSink sink;
  cudaStream_t stream = nullptr;
  serve(
      [&](Call& call) {
        stream = call.context().streams.add({.kind = runtime::Stream::Kind::kIndependent, .sink = &sink});
      },
      name);
  const cudaError_t error = submit(stream);
  serve([&](Call& call) { call.context().streams.remove(stream); }, name);
  return error != cudaSuccess ? error : add(site, [&](Call&) { return sink.whole(); }, name);
}

runtime::KernelLaunch launch_for(Call& call, const cudaKernelNodeParams& node) {
  require(node.extra == nullptr, "arguments in `extra` are not supported", cudaErrorNotSupported);
  return prepare_launch(call, node.func,
                        {node.gridDim, node.blockDim, node.sharedMemBytes, nullptr, nullptr, 0},
                        node.kernelParams);
}

void set_launch(Call& call, Graph::Node& node, const cudaKernelNodeParams* parameters) {
  require(node.type() == cudaGraphNodeTypeKernel, "the node is not a kernel");
  auto& launch = std::get<runtime::KernelLaunch>(std::get<runtime::Work>(node.content));
  runtime::KernelLaunch changed = launch_for(call, input(parameters));
  changed.priority = launch.priority;
  require(!launch.cooperative, "a cooperative launch cannot be changed", cudaErrorNotSupported);
  launch = std::move(changed);
}

runtime::Transfer fill_for(Call& call, const cudaMemsetParams& fill) {
  const size_t element = fill.elementSize;
  require(element == 1 || element == 2 || element == 4, "an element has 1, 2 or 4 bytes");
  require(fill.width > 0 && fill.width <= SIZE_MAX / element && fill.height > 0, "the size is out of range");
  const size_t bytes = fill.width * element;
  const runtime::Region to = region(fill.dst, fill.height > 1 ? fill.pitch : bytes, bytes, fill.height);
  runtime::Memory& memory = call.device().memory();
  require(memory.checked_kind(to) != runtime::MemoryKind::kPageable,
          "the destination is in no live device allocation");
  return call.device().filling(to, std::as_bytes(std::span(&fill.value, 1)).first(element));
}

/// With no array, it only counts.
void list_nodes(Call& call, cudaGraph_t graph, bool only_roots, cudaGraphNode_t* nodes, size_t* count) {
  const GraphTable::Draft& draft = graphs(call).drafts.at(graph);
  std::vector<cudaGraphNode_t> found;
  for (size_t index = 0; index < draft.handles.size(); ++index) {
    if (!only_roots || draft.graph.nodes[index].after.empty()) found.push_back(draft.handles[index]);
  }
  const size_t room = std::exchange(output(count), found.size());
  if (nodes == nullptr) return;
  *count = std::min(room, found.size());
  std::fill(std::copy_n(found.begin(), *count, nodes), nodes + room, nullptr);
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return serve([&](Call& call) {
    require_flags(flags, 0);
    output(graph) = graphs(call).add({});
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t original) {
  return serve([&](Call& call) { output(clone) = graphs(call).add(graphs(call).drafts.at(original).graph); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return serve([&](Call& call) {
    for (const cudaGraphNode_t node : graphs(call).drafts.at(graph).handles) graphs(call).nodes.remove(node);
    graphs(call).drafts.remove(graph);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return serve([&](Call& call) { list_nodes(call, graph, false, nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return serve([&](Call& call) { list_nodes(call, graph, true, nodes, count); });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return serve([&](Call& call) { output(type) = node_at(call, node).type(); });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return serve([&](Call& call) {
    require(count == 0 || (from != nullptr && to != nullptr), "the nodes are null");
    std::vector<Graph::Node>& nodes = graphs(call).drafts.at(graph).graph.nodes;
    for (size_t edge = 0; edge < count; ++edge) {
      Graph::Indices& after = nodes[index_in(call, graph, to[edge])].after;
      require(from[edge] != to[edge] && after.insert(index_in(call, graph, from[edge])).second,
              "a node would depend on itself, or on another twice");
    }
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return add({node, graph, after, count}, [](Call&) { return runtime::Marker{}; });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaKernelNodeParams* parameters) {
  return add({node, graph, after, count}, [&](Call& call) { return launch_for(call, input(parameters)); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t count, const cudaHostNodeParams* parameters) {
  return add({node, graph, after, count}, [&](Call&) {
    const auto [function, data] = input(parameters);
    return host_function(function, data);
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemsetParams* parameters) {
  return add({node, graph, after, count}, [&](Call& call) { return fill_for(call, input(parameters)); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemcpy3DParms* parameters) {
  return add_copy({node, graph, after, count},
                  [&](cudaStream_t stream) { return cudaMemcpy3DAsync(parameters, stream); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return add_copy({node, graph, after, count},
                  [&](cudaStream_t stream) { return cudaMemcpyAsync(to, from, bytes, kind, stream); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return add({node, graph, after, count}, [&](Call& call) {
    const Graph& inner = graphs(call).drafts.at(child).graph;
    inner.order();
    return std::make_shared<const Graph>(inner);
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* parameters) {
  return serve([&](Call& call) { set_launch(call, node_at(call, node), parameters); });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t instance, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return serve([&](Call& call) {
    GraphTable::Instance& target = graphs(call).instances.at(instance);
    const auto found = std::ranges::find(target.handles, node);
    require(found != target.handles.end(), "the executable graph was not made from that node");
    Graph changed = *target.graph;
    set_launch(call, changed.nodes[found - target.handles.begin()], parameters);
    target.graph = std::make_shared<const Graph>(std::move(changed));
  });
}
