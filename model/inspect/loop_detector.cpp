#include "model/inspect/loop_detector.h"

#include <algorithm>
#include <bit>

#include "model/sm/warp.h"

namespace heddle::model {

void LoopDetector::observe(const Warp& warp, uint64_t epoch) {
  if (looping(epoch)) return;
  if (epoch_ != epoch) {
    epoch_ = epoch;
    steps_ = 0;
  } else if (matches(warp)) {
    ++repeats_;
    return;
  }
  if (!std::has_single_bit(++steps_)) return;
  repeats_ = 0;
  stack_ = warp.stack;
  registers_.assign(warp.registers.begin(), warp.registers.end());
  predicates_ = warp.predicates;
  barriers_ = 0;
}

bool LoopDetector::matches(const Warp& warp) const {
  return stack_ == warp.stack && predicates_ == warp.predicates &&
         std::ranges::equal(registers_, warp.registers, {}, &ptx::Row::lanes, &ptx::Row::lanes);
}

}  // namespace heddle::model
