// Shared virtual memory. All of it is fine-grained, so mapping only orders commands.
#include <fmt/core.h>

#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/buffer.h"
#include "runtime/opencl/transfers.h"

namespace heddle::opencl {
namespace {

using runtime::address_of;
using FreeFunction = void(CL_CALLBACK*)(cl_command_queue queue, cl_uint count, void** pointers,
                                        void* user_data);

void* allocate(Call& call, cl_context handle, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
  static uint64_t blocks = 0;
  Context& context = Context::of(handle);
  require((flags & ~(kDeviceAccessFlags | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) == 0,
          "a flag is unknown");
  require(at_most_one(flags, kDeviceAccessFlags) &&
              ((flags & CL_MEM_SVM_ATOMICS) == 0 || (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0),
          "the flags contradict each other");
  require(bytes > 0 && bytes <= largest_allocation(call.config()),
          "the size is zero, or over half of dram.megabytes");
  require(std::popcount(alignment) <= 1 && alignment <= kPageBytes,
          "the alignment must be a power of two, up to 4096");
  const auto block = std::make_shared<Allocation>(call.device(), bytes, runtime::MemoryKind::kManaged,
                                                  fmt::format("shared virtual memory {}", ++blocks));
  context.shared_blocks[block->begin] = block;
  return runtime::pointer_to(block->begin);
}

using Block = std::weak_ptr<Allocation>;

/// None for a null pointer.
Block block_to_free(const Context& context, void* pointer) {
  if (pointer == nullptr) return {};
  const auto found = context.shared_blocks.find(address_of(pointer));
  require(found != context.shared_blocks.end(), "the pointer is not from clSVMAlloc, or has been freed");
  return found->second;
}

/// Kernels may reach a block through any pointer, so it outlives all commands that there are.
void give_up(Context& context, const Block& block) {
  const std::shared_ptr<Allocation> allocation = block.lock();
  if (!allocation) return;
  context.shared_blocks.erase(allocation->begin);
  commands().keep(allocation);
}

void free_now(Call& /*call*/, cl_context handle, void* pointer) {
  Context& context = Context::of(handle);
  give_up(context, block_to_free(context, pointer));
}

Task freeing(const std::shared_ptr<Context>& context, const std::vector<void*>& pointers) {
  std::vector<Block> blocks;
  blocks.reserve(pointers.size());
  for (void* pointer : pointers) blocks.push_back(block_to_free(*context, pointer));
  return {.type = CL_COMMAND_SVM_FREE, .on_success = [context, blocks] {
            for (const Block& block : blocks) give_up(*context, block);
          }};
}

void enqueue_free(Call& call, cl_command_queue queue, cl_uint pointer_count, void** list,
                  FreeFunction function, void* user_data, cl_uint count, const cl_event* wait_list,
                  cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  require((pointer_count == 0) == (list == nullptr), "the list of pointers and its length disagree");
  std::vector<void*> pointers(list, list + pointer_count);
  if (function == nullptr) return order.place(freeing(order.queue.context, pointers));
  const runtime::HostFunction call_back = [=](std::optional<runtime::Cause>) mutable {
    function(queue, pointer_count, pointers.data(), user_data);
  };
  order.place({CL_COMMAND_SVM_FREE, [call_back](runtime::Device& device, runtime::Stream& stream) {
                 device.queue().submit(stream, call_back);
               }});
}

void copy(Call& call, cl_command_queue queue, cl_bool blocks, void* target, const void* source, size_t bytes,
          cl_uint count, const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  require(target != nullptr && source != nullptr, "a pointer is null");
  const Box to({address_of(target), bytes}), from({address_of(source), bytes});
  require(!to.overlaps(from), "the source and the destination overlap", CL_MEM_COPY_OVERLAP);
  order.place(copying(call, CL_COMMAND_SVM_MEMCPY, to, from), blocks != CL_FALSE);
}

void check_range(const Order& order, const void* pointer, size_t bytes) {
  const std::shared_ptr<Allocation> block = order.queue.context->shared_block_at(pointer);
  require(block && bytes <= block->begin + block->bytes - address_of(pointer),
          "the range is not within memory from clSVMAlloc");
}

void fill(Call& call, cl_command_queue queue, void* pointer, const void* pattern, size_t pattern_bytes,
          size_t bytes, cl_uint count, const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  check_range(order, pointer, bytes);
  order.place(filling(call, CL_COMMAND_SVM_MEMFILL, {address_of(pointer), bytes}, pattern, pattern_bytes));
}

void map(Call& call, cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void* pointer, size_t bytes,
         cl_uint count, const cl_event* wait_list, cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  require(bytes > 0, "the range is empty");
  check_range(order, pointer, bytes);
  check_map_flags(flags);
  order.place({CL_COMMAND_SVM_MAP}, blocks != CL_FALSE);
}

void unmap(Call& call, cl_command_queue queue, void* pointer, cl_uint count, const cl_event* wait_list,
           cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  check_range(order, pointer, 0);
  order.place({CL_COMMAND_SVM_UNMAP});
}

void migrate(Call& call, cl_command_queue queue, cl_uint pointer_count, const void** pointers,
             const size_t* sizes, cl_mem_migration_flags flags, cl_uint count, const cl_event* wait_list,
             cl_event* event) {
  const Order order(call, queue, count, wait_list, event);
  require(pointer_count > 0 && pointers != nullptr, "there is no pointer");
  for (cl_uint i = 0; i < pointer_count; ++i)
    check_range(order, pointers[i], sizes != nullptr ? sizes[i] : 0);
  check_migration_flags(flags);
  order.place({CL_COMMAND_SVM_MIGRATE_MEM});
}

}  // namespace

void add_shared_memory_entries(cl_icd_dispatch& table) {
  table.clSVMAlloc = [](auto... arguments) {
    return Entry<"clSVMAlloc", allocate>::enter(arguments..., nullptr);
  };
  table.clSVMFree = [](auto... arguments) { Entry<"clSVMFree", free_now>::enter(arguments...); };
  HEDDLE_ENTRY(clEnqueueSVMFree, enqueue_free);
  HEDDLE_ENTRY(clEnqueueSVMMemcpy, copy);
  HEDDLE_ENTRY(clEnqueueSVMMemFill, fill);
  HEDDLE_ENTRY(clEnqueueSVMMap, map);
  HEDDLE_ENTRY(clEnqueueSVMUnmap, unmap);
  HEDDLE_ENTRY(clEnqueueSVMMigrateMem, migrate);
}

}  // namespace heddle::opencl
