// Buffers and sub-buffers.
#include <fmt/core.h>

#include "runtime/opencl/api/answer.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/buffer.h"

namespace heddle::opencl {
namespace {

void check_flags(cl_mem_flags flags, cl_mem_flags allowed) {
  require((flags & ~allowed) == 0, "a flag is unknown, or has no place here");
  require(at_most_one(flags, kDeviceAccessFlags) && at_most_one(flags, kHostAccessFlags) &&
              ((flags & CL_MEM_USE_HOST_PTR) == 0 || at_most_one(flags, kPlacementFlags)),
          "the flags contradict each other");
}

cl_mem create(Call& call, cl_context context, cl_mem_flags flags, size_t size, void* host_pointer) {
  static uint64_t buffers = 0;
  const auto buffer = std::make_shared<Buffer>();
  buffer->context = Context::of(context).shared();
  check_flags(flags, kDeviceAccessFlags | kHostAccessFlags | kPlacementFlags);
  if (size == 0 || size > largest_allocation(call.config()))
    throw Refusal(CL_INVALID_BUFFER_SIZE,
                  fmt::format("a buffer has from 1 to {} bytes (half of dram.megabytes), not {}",
                              largest_allocation(call.config()), size));
  require((host_pointer != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0),
          "the host pointer and the flags disagree", CL_INVALID_HOST_PTR);
  buffer->flags = flags;
  buffer->size = size;
  if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
    buffer->host_pointer = static_cast<std::byte*>(host_pointer);
    buffer->storage = buffer->context->shared_block_at(host_pointer);
  }

  const runtime::Region given{runtime::address_of(host_pointer), size};
  if (buffer->storage) {
    require(given.begin + size <= buffer->storage->begin + buffer->storage->bytes,
            "the buffer is larger than its shared virtual memory", CL_INVALID_BUFFER_SIZE);
    buffer->address = given.begin;
    return buffer->hand_out();
  }
  runtime::Device& device = call.device();
  const auto kind =
      (flags & CL_MEM_ALLOC_HOST_PTR) != 0 ? runtime::MemoryKind::kPinned : runtime::MemoryKind::kDevice;
  buffer->storage = std::make_shared<Allocation>(device, size, kind, fmt::format("buffer {}", ++buffers));
  buffer->address = buffer->storage->begin;
  if (host_pointer != nullptr) {
    device.memory().checked_kind(given);
    runtime::Stream own{.kind = runtime::Stream::Kind::kIndependent};
    device.copy(own, buffer->region(0, size), given);
    device.queue().wait(own.newest);
  }
  return buffer->hand_out();
}

cl_mem create_with_properties(Call& call, cl_context context, const cl_mem_properties* list,
                              cl_mem_flags flags, size_t size, void* host_pointer) {
  require(list == nullptr || *list == 0, "a property is unknown", CL_INVALID_PROPERTY);
  cl_mem buffer = create(call, context, flags, size, host_pointer);
  Buffer::of(buffer).properties = copy_properties(list);
  return buffer;
}

/// A sub-buffer may allow less than its parent, but not more.
cl_mem_flags inherited(cl_mem_flags flags, cl_mem_flags parent) {
  check_flags(flags, kDeviceAccessFlags | kHostAccessFlags);
  for (const cl_mem_flags kind : {kDeviceAccessFlags, kHostAccessFlags}) {
    const cl_mem_flags own = flags & kind, given = parent & kind;
    require(
        own == 0 || own == given || own == CL_MEM_HOST_NO_ACCESS || given == 0 || given == CL_MEM_READ_WRITE,
        "the flags allow more than the parent's");
    if (own == 0) flags |= given;
  }
  return flags | (parent & kPlacementFlags);
}

cl_mem create_sub_buffer(Call& /*call*/, cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* info) {
  Buffer& parent = Buffer::of(handle);
  require(!parent.parent, "a sub-buffer has no sub-buffers", CL_INVALID_MEM_OBJECT);
  const auto buffer = std::make_shared<Buffer>();
  buffer->flags = inherited(flags, parent.flags);
  require(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, "there is no region");
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(info);
  buffer->address = parent.region(origin, size).begin;
  require(size > 0, "the region is empty", CL_INVALID_BUFFER_SIZE);
  require(origin % kBufferAlignment == 0, "the origin is no multiple of 128 bytes",
          CL_MISALIGNED_SUB_BUFFER_OFFSET);
  buffer->context = parent.context;
  buffer->parent = parent.shared();
  buffer->storage = parent.storage;
  buffer->size = size;
  if (parent.host_pointer != nullptr) buffer->host_pointer = parent.host_pointer + origin;
  return buffer->hand_out();
}

void get_info(Call& /*call*/, cl_mem handle, cl_mem_info name, size_t room, void* place, size_t* size) {
  const Buffer& buffer = Buffer::of(handle);
  const Answer answer{room, place, size};
  switch (name) {
    case CL_MEM_TYPE:
      return answer.as<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
      return answer.as<cl_mem_flags>(buffer.flags);
    case CL_MEM_SIZE:
      return answer.as<size_t>(buffer.size);
    case CL_MEM_HOST_PTR:
      return answer.as<void*>(buffer.host_pointer);
    case CL_MEM_MAP_COUNT:
      return answer.as<cl_uint>(buffer.mappings.size());
    case CL_MEM_REFERENCE_COUNT:
      return answer.as<cl_uint>(buffer.references());
    case CL_MEM_CONTEXT:
      return answer.as<cl_context>(buffer.context->handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return answer.as<cl_mem>(buffer.parent ? buffer.parent->handle() : nullptr);
    case CL_MEM_OFFSET:
      return answer.as<size_t>(buffer.origin());
    case CL_MEM_USES_SVM_POINTER:
      return answer.as<cl_bool>(runtime::address_of(buffer.host_pointer) == buffer.address);
    case CL_MEM_PROPERTIES:
      return answer.list(buffer.properties);
    default:
      Answer::unknown();
  }
}

}  // namespace

void add_buffer_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clCreateBuffer, create);
  HEDDLE_ENTRY(clCreateBufferWithProperties, create_with_properties);
  HEDDLE_ENTRY(clCreateSubBuffer, create_sub_buffer);
  HEDDLE_ENTRY(clGetMemObjectInfo, get_info);
  HEDDLE_ENTRY(clRetainMemObject, retain<Buffer>);
  HEDDLE_ENTRY(clReleaseMemObject, release<Buffer>);
  HEDDLE_ENTRY(clSetMemObjectDestructorCallback, set_destructor_callback<Buffer>);
}

}  // namespace heddle::opencl
