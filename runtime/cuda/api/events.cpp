// Events, which measure simulated time.
#include "runtime/cuda/context.h"

using namespace heddle::cuda;
using heddle::runtime::Ticket;

namespace {

constexpr double kCyclesPerMillisecondPerMegahertz = 1000;

/// An event that was never recorded counts as complete.
Ticket ticket_of(Call& call, cudaEvent_t handle) {
  const Event& event = call.context().events.at(handle);
  return event.recorded ? event.recorded->ticket : Ticket{};
}

void query(Call& call, cudaEvent_t handle) {
  if (!call.device().queue().poll(ticket_of(call, handle))) throw NotReady{};
}

const heddle::runtime::Timestamp& timestamp_of(Call& call, cudaEvent_t handle) {
  const Event& event = call.context().events.at(handle);
  require(event.timed, "an event has timing disabled", cudaErrorInvalidResourceHandle);
  require(event.recorded.has_value(), "an event was never recorded", cudaErrorInvalidResourceHandle);
  return *event.recorded;
}

}  // namespace

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return serve([&](Call& call) {
    require_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming);
    cudaEvent_t& handle = output(event);
    handle = call.context().events.add({.timed = (flags & cudaEventDisableTiming) == 0});
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return serve([&](Call& call) { call.context().events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return serve([&](Call& call) {
    Event& target = call.context().events.at(event);
    target.recorded = call.device().timestamp(call.stream(stream));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return serve([&](Call& call) { query(call, event); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return serve([&](Call& call) { call.device().queue().wait(ticket_of(call, event)); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return serve([&](Call& call) {
    const auto& first = timestamp_of(call, start);
    const auto& last = timestamp_of(call, end);
    query(call, first.ticket > last.ticket ? start : end);
    const auto cycles = static_cast<int64_t>(*last.cycle - *first.cycle);
    output(milliseconds) =
        static_cast<float>(cycles / (call.config().gpu.clock_mhz * kCyclesPerMillisecondPerMegahertz));
  });
}
