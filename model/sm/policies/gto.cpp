// Greedy then oldest: stay with one warp until it stalls, then take the oldest that is ready.
#include <algorithm>
#include <vector>

#include "model/sm/warp_scheduler.h"
#include "model/system/registry.h"

namespace heddle::model {
namespace {

class GreedyThenOldest final : public WarpScheduler {
 public:
  explicit GreedyThenOldest(const Settings& /*settings*/) {}

  void add(unsigned warp) override { by_age_.push_back(static_cast<uint8_t>(warp)); }

  void remove(unsigned warp) override {
    std::erase(by_age_, warp);
    greedy_ &= ~warp_bit(warp);
  }

  std::optional<unsigned> pick(const Inputs& inputs) override {
    const bool relieve = ++picks_ % kReliefPeriod == 0;
    const unsigned warp = relieve ? relieved_ = next_in_turn(inputs.ready, relieved_) : first(inputs.ready);
    greedy_ = warp_bit(warp);
    return warp;
  }

  unsigned first(WarpMask warps) const override {
    if ((warps & greedy_) != 0) warps = greedy_;
    if ((warps & (warps - 1)) == 0) return static_cast<unsigned>(__builtin_ctzll(warps));
    return *std::ranges::find_if(by_age_, [&](unsigned warp) { return (warps & warp_bit(warp)) != 0; });
  }

 private:
  // Old warps that spin would starve the young warp that they wait for, so a rare pick goes by turns.
  static constexpr uint32_t kReliefPeriod = 1024;

  std::vector<uint8_t> by_age_;
  WarpMask greedy_ = 0;
  uint32_t picks_ = 0;
  unsigned relieved_ = 0;
};

const bool registered = Registry<WarpScheduler>::add<GreedyThenOldest>("gto");

}  // namespace
}  // namespace heddle::model
