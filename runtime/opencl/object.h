// The objects behind OpenCL's handles. All their users hold the device's lock.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "runtime/opencl/refusal.h"

namespace heddle::opencl {

/// An object lives while the program has references to it, or another object needs it. Its handle stays
/// readable for a while after that, so that the loader passes a stale one on for us to refuse.
class Object : public std::enable_shared_from_this<Object> {
 public:
  Object();
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object();

  /// Null unless that is the handle of a living object.
  static Object* find(const void* handle);

  cl_uint references() const { return references_; }
  void retain();
  /// May destroy the object. Returns false if the program had no reference.
  bool release();
  /// The callback comes after the object's end, and before those that were added earlier.
  void call_at_end(std::function<void()> callback) { callbacks_.push_back(std::move(callback)); }
  /// Whether an object with such a callback lives only because another needs it.
  static bool is_any_end_awaited();

 protected:
  void* address() const { return handle_; }

 private:
  void* handle_;
  cl_uint references_ = 0;
  std::shared_ptr<Object> self_;  ///< while there are references
  std::vector<std::function<void()>> callbacks_;
};

template <typename Self, typename HandleType, cl_int kInvalid>
class ObjectOf : public Object {
 public:
  using Handle = HandleType;

  /// Throws `code` for any other handle.
  static Self& of(Handle handle, cl_int code = kInvalid) {
    Self* const found = dynamic_cast<Self*>(find(handle));
    require(found != nullptr, "a handle is null, released or of another kind", code);
    return *found;
  }

  static void release_handle(Handle handle) {
    require(of(handle).release(), "the object has been released already", kInvalid);
  }

  Handle handle() const { return static_cast<Handle>(address()); }
  std::shared_ptr<Self> shared() { return std::static_pointer_cast<Self>(shared_from_this()); }
  /// Gives the program a reference.
  Handle hand_out() {
    retain();
    return handle();
  }

 private:
  friend Self;
  ObjectOf() = default;
};

/// What every handle points to first, for the loader.
const void* dispatch_table();

}  // namespace heddle::opencl
