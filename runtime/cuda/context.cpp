#include "runtime/cuda/context.h"

#include <fmt/core.h>

#include "runtime/device/message.h"

namespace heddle::cuda {
namespace {

void report(const char* call, std::string_view message) {
  if (!message.empty()) runtime::tell_of_failed_call(fmt::format("{}: {}", call, message));
}

}  // namespace

Context& Call::context() {
  static Context& context = *new Context;  // never destroyed, since static destructors may need it
  return context;
}

runtime::Device& Call::device() {
  runtime::Device& device = lock_.device();
  device.queue().throw_if_faulted();
  return device;
}

runtime::Stream& Call::stream(cudaStream_t handle) {
  if (handle == nullptr) handle = null_stream();
  Context& state = context();
  if (handle == cudaStreamLegacy) {
    for (const auto& capture : state.graphs.captures) {
      if (capture->has_blocking_stream())
        capture->refuse(cudaErrorStreamCaptureImplicit,
                        "the legacy stream would wait for a stream that is being captured");
    }
    return state.default_stream;
  }
  if (handle != cudaStreamPerThread) return state.streams.at(handle);
  thread_local cudaStream_t own = nullptr;
  if (!state.streams.contains(own))
    own = state.streams.add(device().create_stream(runtime::Stream::Kind::kBlocking));
  return state.streams.at(own);
}

void Call::refuse_during_capture() {
  if (const auto& captures = context().graphs.captures; !captures.empty())
    captures.front()->refuse(cudaErrorStreamCaptureUnsupported, "a stream is being captured");
}

cudaStream_t& null_stream() {
  thread_local cudaStream_t meaning = cudaStreamLegacy;
  return meaning;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t serve(const std::function<void(Call&)>& body, const char* name) {
  Call call(name);
  const auto fail = [&](cudaError_t code, const std::exception& error) {
    report(name, error.what());
    return last_error() = code;
  };
  try {
    require(!runtime::FunctionThread::is_current(), "a host function must not call CUDA",
            cudaErrorNotPermitted);
    body(call);
    return cudaSuccess;
  } catch (const NotReady&) {
    return cudaErrorNotReady;
  } catch (const Refusal& refusal) {
    return fail(refusal.code(), refusal);
  } catch (const runtime::Error& error) {
    return fail(code_of(error.cause()), error);
  } catch (const std::bad_alloc& error) {
    return fail(cudaErrorMemoryAllocation, error);
  } catch (const std::exception& error) {
    return fail(cudaErrorUnknown, error);
  }
}

}  // namespace heddle::cuda
