// The commands that read, write, copy, fill and map buffers.
#include "runtime/opencl/transfers.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/buffer.h"

namespace heddle::opencl {
namespace {

using runtime::address_of;

Buffer& buffer_for(const Order& order, cl_mem handle) {
  Buffer& buffer = Buffer::of(handle);
  order.queue.context->check_owns(buffer.context);
  return buffer;
}

Box box_in(const Buffer& buffer, const size_t* origin, const size_t* extent, size_t row_pitch,
           size_t slice_pitch) {
  Box box(buffer.address, origin, extent, row_pitch, slice_pitch);
  buffer.region(box.begin() - buffer.address, box.span());
  return box;
}

Task using_buffers(Task task, auto&... buffers) {
  task.uses = {buffers.shared()...};
  return task;
}

void exchange(const Order& order, cl_command_type type, Buffer& buffer, const Box& inside, const Box& outside,
              cl_bool blocks) {
  const bool reads = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT;
  buffer.check_host_may(reads, !reads);
  order.place(
      using_buffers(copying(order.call, type, reads ? outside : inside, reads ? inside : outside), buffer),
      blocks != CL_FALSE);
}

template <cl_command_type kType, typename Pointer>
void exchange_range(Call& call, cl_command_queue queue, cl_mem handle, cl_bool blocks, size_t offset,
                    size_t bytes, Pointer host, cl_uint count, const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  Buffer& buffer = buffer_for(order, handle);
  require(host != nullptr, "the pointer is null");
  exchange(order, kType, buffer, Box(buffer.region(offset, bytes)), Box({address_of(host), bytes}), blocks);
}

template <cl_command_type kType, typename Pointer>
void exchange_box(Call& call, cl_command_queue queue, cl_mem handle, cl_bool blocks,
                  const size_t* buffer_origin, const size_t* host_origin, const size_t* extent,
                  size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                  size_t host_slice_pitch, Pointer host, cl_uint count, const cl_event* wait_list,
                  cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  Buffer& buffer = buffer_for(order, handle);
  require(host != nullptr, "the pointer is null");
  exchange(order, kType, buffer, box_in(buffer, buffer_origin, extent, buffer_row_pitch, buffer_slice_pitch),
           Box(address_of(host), host_origin, extent, host_row_pitch, host_slice_pitch), blocks);
}

void copy(const Order& order, cl_command_type type, Buffer& target, const Box& to, Buffer& source,
          const Box& from) {
  require(!to.overlaps(from), "the source and the destination overlap", CL_MEM_COPY_OVERLAP);
  order.place(using_buffers(copying(order.call, type, to, from), target, source));
}

void copy_range(Call& call, cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                size_t to_offset, size_t bytes, cl_uint count, const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  Buffer &source = buffer_for(order, from), &target = buffer_for(order, to);
  require(bytes > 0, "the range is empty");
  copy(order, CL_COMMAND_COPY_BUFFER, target, Box(target.region(to_offset, bytes)), source,
       Box(source.region(from_offset, bytes)));
}

void copy_box(Call& call, cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
              const size_t* to_origin, const size_t* extent, size_t from_row_pitch, size_t from_slice_pitch,
              size_t to_row_pitch, size_t to_slice_pitch, cl_uint count, const cl_event* wait_list,
              cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  Buffer &source = buffer_for(order, from), &target = buffer_for(order, to);
  const Box from_box = box_in(source, from_origin, extent, from_row_pitch, from_slice_pitch);
  const Box to_box = box_in(target, to_origin, extent, to_row_pitch, to_slice_pitch);
  require(from != to || !from_box.differs_in_both_pitches(to_box),
          "within one buffer, the pitches must agree");
  copy(order, CL_COMMAND_COPY_BUFFER_RECT, target, to_box, source, from_box);
}

void fill(Call& call, cl_command_queue queue, cl_mem handle, const void* pattern, size_t pattern_bytes,
          size_t offset, size_t bytes, cl_uint count, const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  Buffer& buffer = buffer_for(order, handle);
  order.place(using_buffers(
      filling(call, CL_COMMAND_FILL_BUFFER, buffer.region(offset, bytes), pattern, pattern_bytes), buffer));
}

/// Brings the host's view and the buffer into step, unless they are one.
Task syncing(Call& call, cl_command_type type, Buffer& buffer, const Buffer::Mapping& mapping,
             bool is_needed) {
  const Box inside(buffer.region(mapping.offset, mapping.bytes)),
      view({address_of(buffer.host_view() + mapping.offset), mapping.bytes});
  if (!is_needed || inside.begin() == view.begin()) return using_buffers({type}, buffer);
  return using_buffers(
      type == CL_COMMAND_MAP_BUFFER ? copying(call, type, view, inside) : copying(call, type, inside, view),
      buffer);
}

void* map(Call& call, cl_command_queue queue, cl_mem handle, cl_bool blocks, cl_map_flags flags,
          size_t offset, size_t bytes, cl_uint count, const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  const std::shared_ptr<Buffer> buffer = buffer_for(order, handle).shared();
  require(buffer->region(offset, bytes).width > 0, "the range is empty");
  check_map_flags(flags);
  buffer->check_host_may((flags & CL_MAP_READ) != 0, (flags & ~cl_map_flags{CL_MAP_READ}) != 0);
  const Buffer::Mapping mapping{offset, bytes, flags != CL_MAP_READ};
  order.place(syncing(call, CL_COMMAND_MAP_BUFFER, *buffer, mapping, flags != CL_MAP_WRITE_INVALIDATE_REGION),
              blocks != CL_FALSE);
  buffer->mappings.push_back(mapping);
  return buffer->host_view() + offset;
}

void unmap(Call& call, cl_command_queue queue, cl_mem handle, void* pointer, cl_uint count,
           const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  Buffer& buffer = buffer_for(order, handle);
  const auto found = std::ranges::find_if(buffer.mappings, [&](const Buffer::Mapping& each) {
    return buffer.host_view() + each.offset == pointer;
  });
  require(found != buffer.mappings.end(), "the pointer is no mapping of that buffer");
  const Buffer::Mapping mapping = *found;
  buffer.mappings.erase(found);
  order.place(syncing(call, CL_COMMAND_UNMAP_MEM_OBJECT, buffer, mapping, mapping.writes));
}

/// The chip has one memory.
void migrate(Call& call, cl_command_queue queue, cl_uint buffers, const cl_mem* handles,
             cl_mem_migration_flags flags, cl_uint count, const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  require(buffers > 0 && handles != nullptr, "there is no buffer");
  for (cl_mem handle : std::span(handles, buffers)) buffer_for(order, handle);
  check_migration_flags(flags);
  order.place({CL_COMMAND_MIGRATE_MEM_OBJECTS});
}

}  // namespace

void add_transfer_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clEnqueueReadBuffer, exchange_range<CL_COMMAND_READ_BUFFER, void*>);
  HEDDLE_ENTRY(clEnqueueWriteBuffer, exchange_range<CL_COMMAND_WRITE_BUFFER, const void*>);
  HEDDLE_ENTRY(clEnqueueReadBufferRect, exchange_box<CL_COMMAND_READ_BUFFER_RECT, void*>);
  HEDDLE_ENTRY(clEnqueueWriteBufferRect, exchange_box<CL_COMMAND_WRITE_BUFFER_RECT, const void*>);
  HEDDLE_ENTRY(clEnqueueCopyBuffer, copy_range);
  HEDDLE_ENTRY(clEnqueueCopyBufferRect, copy_box);
  HEDDLE_ENTRY(clEnqueueFillBuffer, fill);
  HEDDLE_ENTRY(clEnqueueMapBuffer, map);
  HEDDLE_ENTRY(clEnqueueUnmapMemObject, unmap);
  HEDDLE_ENTRY(clEnqueueMigrateMemObjects, migrate);
}

}  // namespace heddle::opencl
