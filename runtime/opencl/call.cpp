#include "runtime/opencl/call.h"

#include <fmt/core.h>

#include "runtime/device/message.h"
#include "runtime/opencl/commands.h"
#include "runtime/opencl/context.h"

namespace heddle::opencl {
namespace {

std::vector<std::function<void()>>& due_callbacks() {
  static std::vector<std::function<void()>> callbacks;
  return callbacks;
}

cl_int code_of(runtime::Cause cause) {
  switch (cause) {
    case runtime::Cause::kInvalidValue:
      return CL_INVALID_VALUE;
    case runtime::Cause::kNoDevice:
      return CL_DEVICE_NOT_AVAILABLE;
    case runtime::Cause::kOutOfMemory:
      return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    case runtime::Cause::kInvalidCode:
      return CL_INVALID_PROGRAM_EXECUTABLE;
    default:
      return kFaultCode;
  }
}

void tell(const char* call, std::string_view cause) {
  if (cause.empty()) return;
  const std::string message = fmt::format("{}: {}", call, cause);
  Context::notify_all(message);
  runtime::tell_of_failed_call(message);
}

}  // namespace

void Call::afterwards(std::function<void()> callback) { due_callbacks().push_back(std::move(callback)); }

cl_int Call::run(const char* name, const std::function<void(Call&)>& body) {
  cl_int code = CL_SUCCESS;
  std::vector<std::function<void()>> callbacks;
  {
    Call call;
    const auto fail = [&](cl_int with, const char* message) {
      code = with;
      tell(name, message);
    };
    try {
      body(call);
    } catch (const Refusal& refusal) {
      fail(refusal.code(), refusal.what());
    } catch (const runtime::Error& error) {
      fail(code_of(error.cause()), error.what());
    } catch (const std::bad_alloc&) {
      fail(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
    } catch (const std::exception& error) {
      fail(CL_OUT_OF_RESOURCES, error.what());
    }
    if (Object::is_any_end_awaited()) commands().watch_unfinished();
    commands().forget_finished();
    callbacks.swap(due_callbacks());
  }
  for (const std::function<void()>& callback : callbacks) callback();
  return code;
}

}  // namespace heddle::opencl
