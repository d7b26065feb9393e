// From an NDRange to a launch.
#include <fmt/core.h>

#include "runtime/device/target.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/commands.h"
#include "runtime/opencl/program.h"

namespace heddle::opencl {
namespace {

/// Groups that the driver picks are no larger, so that several fit on an SM.
constexpr uint32_t kUsualGroup = 256;

/// The largest divisor up to a limit; if possible, one that fills its warps.
uint32_t divisor_of(uint32_t items, uint32_t limit, uint32_t warp_width) {
  const uint32_t step = items % warp_width == 0 && limit >= warp_width ? warp_width : 1;
  uint32_t size = limit / step * step;
  while (items % size != 0) size -= step;
  return size;
}

ptx::Dim3 choose_group(const model::Config& config, const ptx::Dim3& items) {
  ptx::Dim3 group;
  const uint32_t most = std::min<uint32_t>(kUsualGroup, largest_group(config));
  for (size_t axis = 0; axis < 3; ++axis)
    group[axis] = divisor_of(items[axis], most / group.count(), config.sm.warp_width);
  return group;
}

ptx::LaunchShape shape_of(const model::Config& config, const Kernel& kernel, std::span<const size_t> global,
                          const size_t* local) {
  const std::vector<size_t>& required = kernel.signature.required_size;
  const auto check = [&](bool holds, cl_int code, const std::string& otherwise) {
    if (!holds) throw Refusal(code, kernel.signature.name + ": " + otherwise);
  };
  ptx::Dim3 items;
  for (size_t axis = 0; axis < global.size(); ++axis) {
    check(global[axis] <= UINT32_MAX, CL_INVALID_GLOBAL_WORK_SIZE,
          "a dimension must have fewer than 2^32 work-items");
    items[axis] = static_cast<uint32_t>(global[axis]);
  }
  ptx::LaunchShape shape{
      .grid = {}, .block = local == nullptr && required.empty() ? choose_group(config, items) : ptx::Dim3{}};
  for (size_t axis = 0; axis < 3 && (local != nullptr || !required.empty()); ++axis) {
    const size_t size = local == nullptr ? required[axis] : axis < global.size() ? local[axis] : 1;
    check(required.empty() || size == required[axis], CL_INVALID_WORK_GROUP_SIZE,
          "the work-group is not the one that it requires");
    check(size > 0, CL_INVALID_WORK_GROUP_SIZE, "the work-group is empty");
    shape.block[axis] = static_cast<uint32_t>(std::min<size_t>(size, 1 << 20));
  }
  const std::string group = runtime::to_string(shape.block);
  check(shape.block.count() <= largest_group(config), CL_INVALID_WORK_GROUP_SIZE,
        fmt::format("the work-group is {}, but {} takes at most {} work-items", group, config.gpu.name,
                    largest_group(config)));
  for (size_t axis = 0; axis < 3; ++axis) {
    check(items[axis] % shape.block[axis] == 0, CL_INVALID_WORK_GROUP_SIZE,
          fmt::format("work-groups of {} do not divide {}", group, runtime::to_string(items)));
    shape.grid[axis] = items[axis] / shape.block[axis];
  }
  check(uint64_t{shape.grid.x} * shape.grid.y <= INT64_MAX / std::max(shape.grid.z, 1U),
        CL_INVALID_GLOBAL_WORK_SIZE, "there must be fewer than 2^63 work-groups");
  return shape;
}

/// library/work_items.cl reads these.
std::vector<uint32_t> environment_of(std::span<const size_t> global, const size_t* offsets) {
  std::vector environment{static_cast<uint32_t>(global.size())};
  for (size_t axis = 0; offsets != nullptr && axis < global.size(); ++axis) {
    require(offsets[axis] <= SIZE_MAX - global[axis], "an offset is too large", CL_INVALID_GLOBAL_OFFSET);
    environment.push_back(static_cast<uint32_t>(offsets[axis]));
    environment.push_back(static_cast<uint32_t>(offsets[axis] >> 32));
  }
  return environment;
}

runtime::KernelLaunch prepare(runtime::Device& device, const Kernel& kernel, const ptx::LaunchShape& shape) {
  std::vector<uint64_t> offsets(kernel.arguments.size());
  std::vector<const void*> values;
  uint64_t local_bytes = 0;
  for (size_t i = 0; i < offsets.size(); ++i) {
    const Kernel::Argument& argument = *kernel.arguments[i];
    offsets[i] = std::exchange(local_bytes, local_bytes + kernel.local_room(argument));
    values.push_back(argument.local_bytes > 0 ? static_cast<const void*>(&offsets[i])
                                              : argument.bytes.data());
  }
  runtime::KernelLaunch launch;
  device.prepare(launch, kernel.code, shape, values.data());
  launch.variant->compiler = kernel.program->binary->compiler;
  return launch;
}

uint32_t checked_local_bytes(const model::Config& config, const Kernel& kernel, const ptx::Dim3& group) {
  const uint64_t dynamic = kernel.local_argument_bytes(), all = dynamic + kernel.code.shared_bytes(group);
  if (all <= runtime::default_shared_limit(config)) return static_cast<uint32_t>(dynamic);
  throw Refusal(
      CL_OUT_OF_RESOURCES,
      fmt::format("{} needs {} bytes of local memory, but {} gives a work-group {}", kernel.signature.name,
                  all, config.gpu.name, runtime::default_shared_limit(config)));
}

void launch(const Order& order, cl_command_type type, cl_kernel handle, cl_uint dimensions,
            const size_t* offsets, const size_t* sizes, const size_t* local) {
  const Kernel& kernel = Kernel::of(handle);
  const model::Config& config = order.call.config();
  order.queue.context->check_owns(kernel.program->context);
  require(dimensions >= 1 && dimensions <= 3, "there must be 1, 2 or 3 dimensions",
          CL_INVALID_WORK_DIMENSION);
  Task task{type};
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    if (!kernel.arguments[i])
      throw Refusal(CL_INVALID_KERNEL_ARGS,
                    fmt::format("the argument '{}' of {} is not set", kernel.signature.parameters[i].name,
                                kernel.signature.name));
    task.uses.push_back(kernel.arguments[i]->buffer.lock());
  }
  if (sizes == nullptr) return order.place(std::move(task));
  const std::span global(sizes, dimensions);
  ptx::LaunchShape shape = shape_of(config, kernel, global, local);
  if (shape.grid.count() == 0) return order.place(std::move(task));

  shape.dynamic_shared_bytes = checked_local_bytes(config, kernel, shape.block);
  runtime::KernelLaunch work = prepare(order.call.device(), kernel, shape);
  work.environment = environment_of(global, offsets);
  work.padding = kBufferAlignment;
  task.submit = [work = std::move(work)](runtime::Device& device, runtime::Stream& stream) {
    device.queue().submit(stream, work);
  };
  task.latency = config.gpu.launch_latency;
  order.place(std::move(task));
}

void enqueue_range(Call& call, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                   const size_t* offsets, const size_t* global, const size_t* local, cl_uint count,
                   const cl_event* wait_list, cl_event* event) {
  launch(Order(call, queue, count, wait_list, event), CL_COMMAND_NDRANGE_KERNEL, kernel, dimensions, offsets,
         global, local);
}

void enqueue_task(Call& call, cl_command_queue queue, cl_kernel kernel, cl_uint count,
                  const cl_event* wait_list, cl_event* event) {
  constexpr size_t kOne = 1;
  launch(Order(call, queue, count, wait_list, event), CL_COMMAND_TASK, kernel, 1, nullptr, &kOne, &kOne);
}

}  // namespace

void add_launch_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clEnqueueNDRangeKernel, enqueue_range);
  HEDDLE_ENTRY(clEnqueueTask, enqueue_task);
}

}  // namespace heddle::opencl
