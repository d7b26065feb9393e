#include "runtime/opencl/object.h"

#include <deque>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "runtime/opencl/call.h"

namespace heddle::opencl {
namespace {

/// A handle is used again only after this many later ones have been given up.
constexpr size_t kQuarantine = 4096;

struct Handles {
  std::unordered_map<const void*, Object*> living;
  std::deque<const void*> storage;
  std::deque<void*> given_up;
  std::unordered_set<const Object*> awaited;  ///< these have callbacks, but no references
};

Handles& handles() {
  static Handles all;
  return all;
}

void* new_handle() {
  auto& [living, storage, given_up, awaited] = handles();
  if (given_up.size() < kQuarantine) return static_cast<void*>(&storage.emplace_back(dispatch_table()));
  void* const oldest = given_up.front();
  given_up.pop_front();
  return oldest;
}

}  // namespace

Object::Object() : handle_(new_handle()) { handles().living[handle_] = this; }

Object::~Object() {
  handles().awaited.erase(this);
  handles().living.erase(handle_);
  handles().given_up.push_back(handle_);
  for (std::function<void()>& callback : std::views::reverse(callbacks_))
    Call::afterwards(std::move(callback));
}

Object* Object::find(const void* handle) {
  const auto found = handles().living.find(handle);
  return found != handles().living.end() ? found->second : nullptr;
}

void Object::retain() {
  if (references_++ > 0) return;
  self_ = shared_from_this();
  handles().awaited.erase(this);
}

bool Object::release() {
  if (references_ == 0) return false;
  const std::shared_ptr<Object> last = --references_ == 0 ? std::move(self_) : nullptr;
  if (last && !callbacks_.empty()) handles().awaited.insert(this);
  return true;
}

bool Object::is_any_end_awaited() { return !handles().awaited.empty(); }

}  // namespace heddle::opencl
