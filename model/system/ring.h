#pragma once

#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>
#include "model/system/arena.h"

namespace heddle::model {

/// A first-in, first-out queue of fixed capacity.
template <typename T>
class Ring {
 public:
  explicit Ring(size_t capacity)
      : slots_(std::bit_ceil(capacity)), mask_(static_cast<uint32_t>(slots_.size() - 1)) {}

  bool empty() const { return head_ == tail_; }
  uint32_t size() const { return tail_ - head_; }
  const T& front() const { return slots_[head_ & mask_]; }

  void push(const T& value) {
    assert(size() < slots_.size());
    slots_[tail_++ & mask_] = value;
  }

  /// For a queue whose capacity is only its usual need.
  void push_growing(const T& value) {
    if (size() == slots_.size()) [[unlikely]] {
      Ring larger(2 * slots_.size());
      while (!empty()) larger.push(pop());
      *this = std::move(larger);
    }
    push(value);
  }

  T pop() {
    assert(!empty());
    return slots_[head_++ & mask_];
  }

 private:
  ArenaVector<T> slots_;
  uint32_t mask_;
  uint32_t head_ = 0;
  uint32_t tail_ = 0;
};

}  // namespace heddle::model
