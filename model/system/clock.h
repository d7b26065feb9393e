#pragma once

#include <cstdint>

namespace heddle::model {

using Cycle = uint64_t;
using Picoseconds = uint64_t;

inline constexpr Cycle kNever = UINT64_MAX;

/// A clock domain. Cycle c starts at c * period + skew.
class Clock {
 public:
  explicit Clock(uint32_t mhz, Picoseconds skew = 0)
      : period_((1'000'000 + mhz / 2) / mhz), skew_(skew % period_) {}

  Picoseconds duration(Cycle cycles) const { return cycles * period_; }
  Picoseconds time_of(Cycle cycle) const { return cycle * period_ + skew_; }
  Cycle first_cycle_from(Picoseconds time) const { return (time + (period_ - 1 - skew_)) / period_; }

 private:
  Picoseconds period_;
  Picoseconds skew_;
};

}  // namespace heddle::model
