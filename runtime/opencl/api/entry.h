// Makes the loader's entry points out of functions that take a Call and throw.
#pragma once

#include <CL/cl_icd.h>

#include <algorithm>

#include "runtime/opencl/call.h"

namespace heddle::opencl {

template <size_t kSize>
struct Name {
  constexpr Name(const char (&letters)[kSize]) { std::ranges::copy(letters, text); }
  char text[kSize]{};
};

template <Name kName, auto kFunction>
struct Entry;

template <Name kName, typename... Arguments, void (*kFunction)(Call&, Arguments...)>
struct Entry<kName, kFunction> {
  static cl_int CL_API_CALL enter(Arguments... arguments) {
    return Call::run(kName.text, [&](Call& call) { kFunction(call, arguments...); });
  }
};

/// One that has a result gives its code through a last argument.
template <Name kName, typename Result, typename... Arguments, Result* (*kFunction)(Call&, Arguments...)>
struct Entry<kName, kFunction> {
  static Result* CL_API_CALL enter(Arguments... arguments, cl_int* error) {
    Result* result = nullptr;
    const cl_int code = Call::run(kName.text, [&](Call& call) { result = kFunction(call, arguments...); });
    if (error != nullptr) *error = code;
    return result;
  }
};

#define HEDDLE_ENTRY(name, ...) table.name = Entry<#name, __VA_ARGS__>::enter

template <typename Kind>
void retain(Call& /*call*/, typename Kind::Handle handle) {
  Kind::of(handle).retain();
}

template <typename Kind>
void release(Call& /*call*/, typename Kind::Handle handle) {
  Kind::release_handle(handle);
}

template <typename Kind>
void set_destructor_callback(Call& /*call*/, typename Kind::Handle handle,
                             void(CL_CALLBACK* callback)(typename Kind::Handle, void*), void* user_data) {
  Kind& object = Kind::of(handle);
  require(callback != nullptr, "the callback is null");
  object.call_at_end([=] { callback(handle, user_data); });
}

/// The families of entry points, each in the file of its name.
void add_absent_entries(cl_icd_dispatch& table);
void add_buffer_entries(cl_icd_dispatch& table);
void add_building_entries(cl_icd_dispatch& table);
void add_context_entries(cl_icd_dispatch& table);
void add_device_entries(cl_icd_dispatch& table);
void add_event_entries(cl_icd_dispatch& table);
void add_kernel_entries(cl_icd_dispatch& table);
void add_launch_entries(cl_icd_dispatch& table);
void add_program_entries(cl_icd_dispatch& table);
void add_queue_entries(cl_icd_dispatch& table);
void add_shared_memory_entries(cl_icd_dispatch& table);
void add_transfer_entries(cl_icd_dispatch& table);

}  // namespace heddle::opencl
