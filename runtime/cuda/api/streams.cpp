// Streams. Work runs in the order of its submission, which meets every dependency between them.
#include <algorithm>

#include "runtime/cuda/context.h"

using namespace heddle::cuda;

namespace {

/// The default stream also waits for the others.
heddle::runtime::Ticket end_of(Call& call, cudaStream_t handle) {
  const heddle::runtime::Stream& stream = call.stream(handle);
  return stream.number == 0 ? call.device().queue().newest() : stream.newest;
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return serve([&](Call& call) {
    require_flags(flags, cudaStreamNonBlocking);
    cudaStream_t& handle = output(stream);
    handle = call.context().streams.add(call.device().create_stream());
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return serve([&](Call& call) { call.context().streams.remove(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return serve([&](Call& call) {
    if (!call.device().queue().poll(end_of(call, stream))) throw NotReady{};
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return serve([&](Call& call) { call.device().queue().wait(end_of(call, stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return serve([&](Call& call) {
    require_flags(flags, 0);
    heddle::runtime::Ticket& newest = call.stream(stream).newest;
    if (const auto& recorded = call.context().events.at(event).recorded)
      newest = std::max(newest, recorded->ticket);
  });
}
