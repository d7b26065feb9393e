// Events, and profiling in simulated time.
#include "runtime/opencl/api/answer.h"
#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/commands.h"

namespace heddle::opencl {
namespace {

cl_event create_user_event(Call& call, cl_context context) {
  return std::make_shared<Event>(call.device(), Context::of(context).shared(), nullptr, Task{CL_COMMAND_USER})
      ->hand_out();
}

void set_user_event(Call& /*call*/, cl_event handle, cl_int status) {
  const std::shared_ptr<Event> event = Event::of(handle).shared();
  require(event->type == CL_COMMAND_USER, "it is no user event", CL_INVALID_EVENT);
  require(status <= CL_COMPLETE, "the status must be CL_COMPLETE, or negative");
  require(event->is_held(), "the event has been set already", CL_INVALID_OPERATION);
  commands().set_user_event(*event, status);
}

void wait_for_events(Call& call, cl_uint count, const cl_event* handles) {
  require(count > 0 && handles != nullptr, "there is no event");
  Events events;
  for (cl_event handle : std::span(handles, count)) {
    events.push_back(Event::of(handle).shared());
    events.front()->context->check_owns(events.back()->context);
  }
  if (!commands().wait(call, events)) throw Refusal(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void set_callback(Call& /*call*/, cl_event handle, cl_int status, Event::Callback callback, void* user_data) {
  Event& event = Event::of(handle);
  require(callback != nullptr, "the callback is null");
  require(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE,
          "no callback comes for that status");
  event.add_callback(status, callback, user_data);
}

void get_info(Call& call, cl_event handle, cl_event_info name, size_t room, void* place, size_t* size) {
  const std::shared_ptr<Event> event = Event::of(handle).shared();
  const Answer answer{room, place, size};
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS) commands().poll(call, *event);
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
      return answer.as<cl_command_queue>(event->queue ? event->queue->handle() : nullptr);
    case CL_EVENT_CONTEXT:
      return answer.as<cl_context>(event->context->handle());
    case CL_EVENT_COMMAND_TYPE:
      return answer.as<cl_command_type>(event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return answer.as<cl_int>(event->status());
    case CL_EVENT_REFERENCE_COUNT:
      return answer.as<cl_uint>(event->references());
    default:
      Answer::unknown();
  }
}

void get_profiling_info(Call& call, cl_event handle, cl_profiling_info name, size_t room, void* place,
                        size_t* size) {
  const std::shared_ptr<Event> event = Event::of(handle).shared();
  require(event->queue && (event->queue->flags & CL_QUEUE_PROFILING_ENABLE) != 0,
          "the event's queue has no CL_QUEUE_PROFILING_ENABLE", CL_PROFILING_INFO_NOT_AVAILABLE);
  commands().poll(call, *event);
  if (event->status() != CL_COMPLETE) throw Refusal(CL_PROFILING_INFO_NOT_AVAILABLE);
  const Answer answer{room, place, size};
  const auto nanoseconds = [&](uint64_t cycle) { return cycle * 1000 / call.config().gpu.clock_mhz; };
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
      return answer.as<cl_ulong>(nanoseconds(event->queued));
    case CL_PROFILING_COMMAND_SUBMIT:
      return answer.as<cl_ulong>(nanoseconds(event->submitted));
    case CL_PROFILING_COMMAND_START:
      return answer.as<cl_ulong>(
          nanoseconds(std::min(*event->start.cycle + event->latency, *event->end.cycle)));
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
      return answer.as<cl_ulong>(nanoseconds(*event->end.cycle));
    default:
      Answer::unknown();
  }
}

}  // namespace

void add_event_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clCreateUserEvent, create_user_event);
  HEDDLE_ENTRY(clSetUserEventStatus, set_user_event);
  HEDDLE_ENTRY(clWaitForEvents, wait_for_events);
  HEDDLE_ENTRY(clSetEventCallback, set_callback);
  HEDDLE_ENTRY(clGetEventInfo, get_info);
  HEDDLE_ENTRY(clGetEventProfilingInfo, get_profiling_info);
  HEDDLE_ENTRY(clRetainEvent, retain<Event>);
  HEDDLE_ENTRY(clReleaseEvent, release<Event>);
}

}  // namespace heddle::opencl
