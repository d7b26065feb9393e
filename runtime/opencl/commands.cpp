#include "runtime/opencl/commands.h"

#include <algorithm>

#include "runtime/device/host_threads.h"
#include "runtime/device/message.h"

namespace heddle::opencl {
namespace {

bool any_is_held(const Events& events) { return std::ranges::any_of(events, &Event::is_held); }

/// A callback must not wait for its own thread.
bool is_in_callback() { return runtime::FunctionThread::is_current(); }

}  // namespace

cl_int Event::status() const {
  if (!released_) return queue ? CL_QUEUED : CL_SUBMITTED;
  if (!queue || end.is_passed()) return outcome_;
  if (device_.queue().fault()) return kFaultCode;
  return start.is_passed() ? CL_RUNNING : CL_SUBMITTED;
}

void Event::add_callback(cl_int wanted, Callback callback, void* user_data) {
  const auto call_back = [self = shared(), callback, user_data](cl_int now) {
    callback(self->handle(), now, user_data);
  };
  if (const cl_int now = status(); now <= wanted) {
    // The event may end with its last reference, which only a holder of the lock may drop.
    Call::afterwards([handle = hand_out(), callback, user_data, told = now < 0 ? now : wanted] {
      callback(handle, told, user_data);
      Call::run("", [&](Call&) { release_handle(handle); });
    });
  } else if (!released_) {
    listeners_.push_back({wanted, callback, user_data});
  } else {
    runtime::Stream aside = queue->stream;
    const auto function = [call_back, told = outcome_ < 0 ? outcome_ : wanted](
                              std::optional<runtime::Cause> fault) { call_back(fault ? kFaultCode : told); };
    device_.queue().submit(aside, runtime::HostFunction(function),
                           {(wanted == CL_RUNNING ? start : end).ticket});
  }
}

/// A command that fails keeps its place in the order, and does nothing there.
void Event::submit() {
  cl_int outcome = CL_COMPLETE;
  runtime::Tickets after;
  for (const std::shared_ptr<Event>& event : std::exchange(awaited_, {})) {
    if (event->outcome_ < 0) outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    after.push_back(event->end.ticket);
  }
  for (const std::shared_ptr<Event>& event : std::exchange(predecessors_, {}))
    after.push_back(event->end.ticket);

  submitted = device_.elapsed_cycles();
  try {
    runtime::Stream stream = queue->stream;
    start.ticket = device_.queue().submit(stream, runtime::Marker{start.cycle}, std::move(after));
    if (task_.submit && outcome == CL_COMPLETE) task_.submit(device_, stream);
    end.ticket = device_.queue().submit(stream, runtime::Marker{end.cycle});
  } catch (const runtime::Error&) {
    outcome = kFaultCode;
  }
  release_with(outcome);
}

void Event::release_with(cl_int outcome) {
  released_ = true;
  outcome_ = outcome;
  for (const auto& [wanted, callback, user_data] : std::exchange(listeners_, {}))
    add_callback(wanted, callback, user_data);
}

Order::Order(Call& by, cl_command_queue to, cl_uint count, const cl_event* wait_list, cl_event* event)
    : call(by), queue(Queue::of(to)), result(event) {
  require((count == 0) == (wait_list == nullptr), "the wait list and its length disagree",
          CL_INVALID_EVENT_WAIT_LIST);
  for (cl_event handle : std::span(wait_list, count))
    queue.context->check_owns(
        awaited.emplace_back(Event::of(handle, CL_INVALID_EVENT_WAIT_LIST).shared())->context);
}

void Order::place(Task task, bool blocks) const {
  call.device().queue().throw_if_faulted();
  const std::shared_ptr<Event> event = commands().add(*this, std::move(task));
  if (blocks && !commands().wait(call, {event})) throw Refusal(event->status());
  if (result != nullptr) *result = event->hand_out();
}

std::shared_ptr<Event> Commands::add(const Order& order, Task task) {
  Queue& queue = order.queue;
  auto event = std::make_shared<Event>(order.call.device(), queue.context, queue.shared(), std::move(task));
  event->awaited_ = order.awaited;
  const bool is_barrier = event->type == CL_COMMAND_BARRIER;
  if (!queue.is_in_order() && (is_barrier || event->type == CL_COMMAND_MARKER) && order.awaited.empty()) {
    event->predecessors_ = of(queue);
  } else if (std::shared_ptr<Event> fence = queue.fence.lock()) {
    event->predecessors_.push_back(std::move(fence));
  }
  if (queue.is_in_order() || is_barrier) queue.fence = event;

  unfinished_.push_back(event);
  if (any_is_held(event->awaited_) || any_is_held(event->predecessors_)) {
    held_.push_back(event);
    return event;
  }
  const uint64_t turn = order.call.device().queue().turn();
  event->submit();
  // A full device lets other threads in, whose commands may have found this one held.
  if (order.call.device().queue().turn() != turn) submit_released();
  return event;
}

void Commands::set_user_event(Event& event, cl_int status) {
  event.release_with(status);
  event.device_.queue().wake();
  submit_released();
}

void Commands::submit_released() {
  const auto is_free = [](const auto& event) {
    return !any_is_held(event->awaited_) && !any_is_held(event->predecessors_);
  };
  for (auto next = std::ranges::find_if(held_, is_free); next != held_.end();
       next = std::ranges::find_if(held_, is_free)) {
    const std::shared_ptr<Event> event = std::move(*next);
    held_.erase(next);
    event->submit();
    event->device_.queue().wake();
  }
}

bool Commands::wait(Call& call, const Events& events) {
  runtime::WorkQueue& work = call.device().queue();
  bool has_warned = false;
  const auto all_have_ended = [&] {
    const bool is_stuck = any_is_held(events) && work.is_empty() && !runtime::another_thread_is_awake();
    if (is_stuck && !std::exchange(has_warned, true))
      runtime::tell_user(
          "warning: the program waits for a user event, and no thread is running that could set it");
    return std::ranges::all_of(events, &Event::has_ended);
  };
  try {
    work.wait_until(all_have_ended);
  } catch (const runtime::Error&) {
    if (!all_have_ended()) throw;
  }
  if (!is_in_callback()) work.await_host_functions();
  return std::ranges::all_of(events, [](const auto& event) { return event->status() == CL_COMPLETE; });
}

void Commands::poll(Call& call, const Event& event) {
  if (event.has_ended() || is_in_callback() || unfinished_.empty()) return;
  // Whatever is held may be waiting for any command's callback.
  runtime::Tickets tickets{event.end.ticket};
  for (const std::shared_ptr<Event>& other : unfinished_) {
    if (event.is_held()) tickets.push_back(other->end.ticket);
  }
  try {
    call.device().queue().poll(tickets);
  } catch (const runtime::Error&) {  // NOLINT(bugprone-empty-catch): the event's status tells of the fault
  }
}

Events Commands::of(const Queue& queue) const {
  Events events;
  std::ranges::copy_if(unfinished_, std::back_inserter(events),
                       [&](const auto& event) { return event->queue.get() == &queue; });
  return events;
}

void Commands::keep(const std::shared_ptr<void>& thing) {
  for (const std::shared_ptr<Event>& event : unfinished_) event->task_.uses.push_back(thing);
}

void Commands::forget_finished() {
  std::vector<std::function<void()>> sequels;
  std::erase_if(unfinished_, [&](const std::shared_ptr<Event>& event) {
    if (!event->has_ended()) return false;
    if (event->task_.on_success && event->status() == CL_COMPLETE)
      sequels.push_back(std::move(event->task_.on_success));
    event->task_ = {event->type};
    return true;
  });
  for (const std::function<void()>& sequel : sequels) sequel();
}

void Commands::watch_unfinished() {
  const runtime::HostFunction empty_call = [](std::optional<runtime::Cause>) { Call::run("", [](Call&) {}); };
  // A full device lets other threads in, which change the list.
  for (const std::shared_ptr<Event>& event : Events(unfinished_.begin(), unfinished_.end())) {
    if (event->is_held() || event->has_ended() || std::exchange(event->is_watched_, true)) continue;
    runtime::Stream aside = event->queue->stream;
    try {
      event->device_.queue().submit(aside, empty_call, {event->end.ticket});
    } catch (const runtime::Error&) {
      return;  // a fault has ended them all
    }
  }
}

Commands& commands() {
  static Commands all;
  return all;
}

}  // namespace heddle::opencl
