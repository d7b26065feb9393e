// Two-level scheduling: round robin within a small active set. A warp that meets a long wait leaves
// the set, and the warp that has been outside longest takes its place.
#include <bit>
#include <vector>

#include "model/sm/warp_scheduler.h"
#include "model/system/arithmetic.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

class TwoLevel final : public WarpScheduler {
 public:
  explicit TwoLevel(const Settings& settings) : capacity_(static_cast<int>(settings.active_warps)) {}

  void add(unsigned warp) override { pending_.push_back(static_cast<uint8_t>(warp)); }

  void remove(unsigned warp) override {
    active_ &= ~warp_bit(warp);
    std::erase(pending_, warp);
  }

  unsigned pick(const Inputs& inputs) override {
    demote(++picks_ % kTimeSlice == 0 ? active_ : active_ & inputs.parked);
    promote(inputs.parked);
    if ((inputs.ready & active_) == 0) return kNobody;
    return last_ = next_in_turn(inputs.ready & active_, last_);
  }

  unsigned first(WarpMask warps) const override {
    return next_in_turn((warps & active_) != 0 ? warps & active_ : warps, last_);
  }

 private:
  // Warps that spin on shared memory never meet a long wait, so the set is also renewed now and then.
  static constexpr uint32_t kTimeSlice = 1024;

  void demote(WarpMask warps) {
    for (const unsigned warp : SetBits(warps)) pending_.push_back(static_cast<uint8_t>(warp));
    active_ &= ~warps;
  }

  void promote(WarpMask parked) {
    for (auto warp = pending_.begin(); warp != pending_.end() && std::popcount(active_) < capacity_;) {
      if ((parked & warp_bit(*warp)) != 0) {
        ++warp;
      } else {
        active_ |= warp_bit(*warp);
        warp = pending_.erase(warp);
      }
    }
  }

  int capacity_;
  WarpMask active_ = 0;
  std::vector<uint8_t> pending_;
  unsigned last_ = 63;
  uint32_t picks_ = 0;
};

const bool registered = Registry<WarpScheduler>::add<TwoLevel>("two_level");

}  // namespace
}  // namespace heddle::model
