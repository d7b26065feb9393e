// Queues, events, and the way of a command to the device.
#pragma once

#include <list>

#include "runtime/opencl/call.h"
#include "runtime/opencl/context.h"

namespace heddle::opencl {

class Event;
using Events = std::vector<std::shared_ptr<Event>>;

class Queue final : public ObjectOf<Queue, cl_command_queue, CL_INVALID_COMMAND_QUEUE> {
 public:
  bool is_in_order() const { return (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }

  std::shared_ptr<Context> context;
  cl_command_queue_properties flags = 0;
  std::vector<cl_queue_properties> properties;
  runtime::Stream stream;      ///< each command gets a copy, since events alone order them
  std::weak_ptr<Event> fence;  ///< what any new command waits for
};

/// What a command does.
struct Task {
  cl_command_type type;
  /// Submits its work, if it has any.
  std::function<void(runtime::Device&, runtime::Stream&)> submit{};
  std::vector<std::shared_ptr<void>> uses{};  ///< these live until it has ended
  uint64_t latency = 0;                       ///< the cycles for which it waits before it counts as started
  std::function<void()> on_success{};         ///< called with the lock; it must not throw
};

/// A user event, or a command. The device gets a command only once all the user events that it depends on
/// are set.
class Event final : public ObjectOf<Event, cl_event, CL_INVALID_EVENT> {
 public:
  using Callback = void(CL_CALLBACK*)(cl_event event, cl_int status, void* user_data);

  /// A point in a command's work.
  struct Mark {
    static constexpr uint64_t kNotYet = UINT64_MAX;

    runtime::Ticket ticket{};
    std::shared_ptr<uint64_t> cycle = std::make_shared<uint64_t>(kNotYet);

    bool is_passed() const { return *cycle != kNotYet; }
  };

  Event(runtime::Device& device, std::shared_ptr<Context> owner, std::shared_ptr<Queue> home, Task task)
      : context(std::move(owner)),
        queue(std::move(home)),
        type(task.type),
        latency(task.latency),
        queued(device.elapsed_cycles()),
        device_(device),
        task_(std::move(task)) {}

  cl_int status() const;
  bool has_ended() const { return status() <= CL_COMPLETE; }
  /// Whether it is a user event that is not set, or depends on one.
  bool is_held() const { return !released_; }
  void add_callback(cl_int status, Callback callback, void* user_data);

  const std::shared_ptr<Context> context;
  const std::shared_ptr<Queue> queue;  ///< null for a user event
  const cl_command_type type;
  const uint64_t latency;
  const uint64_t queued;
  uint64_t submitted = 0;
  Mark start;
  Mark end;

 private:
  friend class Commands;

  struct Listener {
    cl_int status;
    Callback callback;
    void* user_data;
  };

  void submit();
  void release_with(cl_int outcome);

  runtime::Device& device_;
  Task task_;
  Events awaited_;       ///< their failure is its own
  Events predecessors_;  ///< in its queue
  bool released_ = false;
  bool is_watched_ = false;
  cl_int outcome_ = CL_COMPLETE;
  std::vector<Listener> listeners_;
};

/// The arguments that every command of the API has.
struct Order {
  /// Checks them.
  Order(Call& by, cl_command_queue to, cl_uint count, const cl_event* wait_list, cl_event* event);

  /// Enqueues the command, and hands out its event.
  void place(Task task, bool blocks = false) const;

  Call& call;
  Queue& queue;
  Events awaited;
  cl_event* result;
};

/// The commands that have not ended.
class Commands {
 public:
  std::shared_ptr<Event> add(const Order& order, Task task);
  void set_user_event(Event& event, cl_int status);

  /// Returns whether all succeeded.
  bool wait(Call& call, const Events& events);
  /// Lets the device go on for a while.
  void poll(Call& call, const Event& event);

  Events of(const Queue& queue) const;
  /// Keeps something alive until all that there are now have ended.
  void keep(const std::shared_ptr<void>& thing);
  void forget_finished();
  /// Has each that the device has be forgotten when it ends, even if the program makes no further call.
  void watch_unfinished();

 private:
  void submit_released();

  std::list<std::shared_ptr<Event>> unfinished_;
  std::list<std::shared_ptr<Event>> held_;
};

Commands& commands();

}  // namespace heddle::opencl
