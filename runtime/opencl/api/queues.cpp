// Command queues, and the commands that only order others.
#include "runtime/opencl/api/answer.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/commands.h"

namespace heddle::opencl {
namespace {

cl_command_queue create(Call& call, cl_context context, cl_device_id device,
                        cl_command_queue_properties flags) {
  constexpr cl_command_queue_properties kOfHost =
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
  const auto queue = std::make_shared<Queue>();
  queue->context = Context::of(context).shared();
  check_device(device);
  require((flags & ~(kOfHost | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) == 0, "a flag is unknown");
  require((flags & ~kOfHost) == 0, "the device has no queues of its own", CL_INVALID_QUEUE_PROPERTIES);
  queue->flags = flags;
  queue->stream = call.device().create_stream(runtime::Stream::Kind::kIndependent);
  return queue->hand_out();
}

cl_command_queue create_with_properties(Call& call, cl_context context, cl_device_id device,
                                        const cl_queue_properties* list) {
  std::vector<cl_queue_properties> properties = copy_properties(list);
  std::optional<cl_command_queue_properties> flags;
  for (size_t i = 0; i + 1 < properties.size(); i += 2) {
    require(properties[i] != CL_QUEUE_SIZE, "the device has no queues of its own",
            CL_INVALID_QUEUE_PROPERTIES);
    require(properties[i] == CL_QUEUE_PROPERTIES && !flags, "a property is unknown, or comes twice");
    flags = properties[i + 1];
  }
  cl_command_queue queue = create(call, context, device, flags.value_or(0));
  Queue::of(queue).properties = std::move(properties);
  return queue;
}

void get_info(Call& /*call*/, cl_command_queue handle, cl_command_queue_info name, size_t room, void* place,
              size_t* size) {
  const Queue& queue = Queue::of(handle);
  const Answer answer{room, place, size};
  switch (name) {
    case CL_QUEUE_CONTEXT:
      return answer.as<cl_context>(queue.context->handle());
    case CL_QUEUE_DEVICE:
      return answer.as<cl_device_id>(the_device());
    case CL_QUEUE_REFERENCE_COUNT:
      return answer.as<cl_uint>(queue.references());
    case CL_QUEUE_PROPERTIES:
      return answer.as<cl_command_queue_properties>(queue.flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
      return answer.list(queue.properties);
    case CL_QUEUE_DEVICE_DEFAULT:
      return answer.as<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE:
      throw Refusal(CL_INVALID_COMMAND_QUEUE);
    default:
      Answer::unknown();
  }
}

/// Commands reach the device as soon as they can, so there is nothing to do.
void flush(Call& /*call*/, cl_command_queue queue) { Queue::of(queue); }

void finish(Call& call, cl_command_queue queue) {
  commands().wait(call, commands().of(Queue::of(queue)));
  call.device().queue().throw_if_faulted();
}

template <cl_command_type kType>
void enqueue_ordering(Call& call, cl_command_queue queue, cl_uint count, const cl_event* wait_list,
                      cl_event* event) {
  Order(call, queue, count, wait_list, event).place({kType});
}

void enqueue_marker(Call& call, cl_command_queue queue, cl_event* event) {
  const Order order(call, queue, 0, nullptr, event);
  require(event != nullptr, "there is no place for the event");
  order.place({CL_COMMAND_MARKER});
}

void enqueue_barrier(Call& call, cl_command_queue queue) {
  enqueue_ordering<CL_COMMAND_BARRIER>(call, queue, 0, nullptr, nullptr);
}

void enqueue_wait(Call& call, cl_command_queue queue, cl_uint count, const cl_event* events) {
  require(count > 0 && events != nullptr, "there is no event");
  for (cl_event event : std::span(events, count)) Event::of(event);
  enqueue_ordering<CL_COMMAND_BARRIER>(call, queue, count, events, nullptr);
}

}  // namespace

void add_queue_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clCreateCommandQueue, create);
  HEDDLE_ENTRY(clCreateCommandQueueWithProperties, create_with_properties);
  HEDDLE_ENTRY(clRetainCommandQueue, retain<Queue>);
  HEDDLE_ENTRY(clReleaseCommandQueue, release<Queue>);
  HEDDLE_ENTRY(clGetCommandQueueInfo, get_info);
  HEDDLE_ENTRY(clFlush, flush);
  HEDDLE_ENTRY(clFinish, finish);
  HEDDLE_ENTRY(clEnqueueMarkerWithWaitList, enqueue_ordering<CL_COMMAND_MARKER>);
  HEDDLE_ENTRY(clEnqueueBarrierWithWaitList, enqueue_ordering<CL_COMMAND_BARRIER>);
  HEDDLE_ENTRY(clEnqueueMarker, enqueue_marker);
  HEDDLE_ENTRY(clEnqueueBarrier, enqueue_barrier);
  HEDDLE_ENTRY(clEnqueueWaitForEvents, enqueue_wait);
}

}  // namespace heddle::opencl
