#pragma once

#include <array>
#include <cstdint>

namespace heddle::model {

/// Bit i stands for a block's barrier i.
using BarrierMask = uint16_t;

/// One block's barriers. They count whole warps, and a warp that has exited is no longer expected.
class Barriers {
 public:
  static constexpr unsigned kCount = 16;
  static constexpr uint32_t kWholeBlock = 0;

  /// For a reducing barrier: the threads that came, and those whose predicate held.
  struct Poll {
    uint32_t threads = 0;
    uint32_t votes = 0;
  };

  explicit Barriers(uint32_t warps = 0) : live_warps_(warps) {}

  /// Each returns the barriers that open.
  BarrierMask arrive(unsigned number, uint32_t warps, Poll poll) {
    State& state = states_[number];
    state = {state.arrived + 1, warps, {state.poll.threads + poll.threads, state.poll.votes + poll.votes}};
    return try_to_open(number);
  }

  BarrierMask warp_exited() {
    --live_warps_;
    BarrierMask opened = 0;
    for (unsigned number = 0; number < kCount; ++number) opened |= try_to_open(number);
    return opened;
  }

  /// Of the barrier's last opening.
  Poll result(unsigned number) const { return results_[number]; }

  uint32_t live_warps() const { return live_warps_; }
  uint32_t arrived(unsigned number) const { return states_[number].arrived; }
  uint32_t expected(unsigned number) const {
    return states_[number].wanted == kWholeBlock ? live_warps_ : states_[number].wanted;
  }

 private:
  struct State {
    uint32_t arrived = 0;
    uint32_t wanted = kWholeBlock;
    Poll poll;
  };

  BarrierMask try_to_open(unsigned number) {
    if (arrived(number) == 0 || arrived(number) < expected(number)) return 0;
    results_[number] = states_[number].poll;
    states_[number] = {};
    return static_cast<BarrierMask>(1U << number);
  }

  std::array<State, kCount> states_{};
  std::array<Poll, kCount> results_{};
  uint32_t live_warps_;
};

}  // namespace heddle::model
