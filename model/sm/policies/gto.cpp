// Greedy then oldest: stay with one warp until it stalls, then take the oldest that is ready.
#include <array>

#include "model/sm/warp_scheduler.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

class GreedyThenOldest final : public WarpScheduler {
 public:
  explicit GreedyThenOldest(const Settings& /*settings*/) {}

  void add(unsigned warp) override {
    older_than_[warp] = resident_;
    resident_ |= warp_bit(warp);
  }

  void remove(unsigned warp) override {
    resident_ &= ~warp_bit(warp);
    for (WarpMask& older : older_than_) older &= resident_;
    greedy_ &= ~warp_bit(warp);
  }

  unsigned pick(const Inputs& inputs) override {
    const bool relieve = ++picks_ % kReliefPeriod == 0;
    const unsigned warp = relieve ? relieved_ = next_in_turn(inputs.ready, relieved_) : first(inputs.ready);
    greedy_ = warp_bit(warp);
    return warp;
  }

  unsigned first(WarpMask warps) const override {
    if ((warps & greedy_) != 0) warps = greedy_;
    for (;;) {
      const auto warp = static_cast<unsigned>(__builtin_ctzll(warps));
      warps &= older_than_[warp];
      if (warps == 0) return warp;
    }
  }

 private:
  // Old warps that spin would starve the young warp that they wait for, so a rare pick goes by turns.
  static constexpr uint32_t kReliefPeriod = 1024;

  WarpMask greedy_ = 0;
  uint32_t picks_ = 0;
  unsigned relieved_ = 0;
  WarpMask resident_ = 0;
  std::array<WarpMask, 64> older_than_{};
};

const bool registered = Registry<WarpScheduler>::add<GreedyThenOldest>("gto");

}  // namespace
}  // namespace heddle::model
