// The scheduler's Verilog beside the model's policies and a scoreboard of sets, under random warps.
#include <set>

#include "model/system/registry.h"
#include "rtl/cosim/scheduler_adapter.h"
#include "tests/rtl/bench.h"

namespace heddle::test {
namespace {

using model::SchedulerTwin;
using model::SetBits;
using model::warp_bit;
using model::WarpMask;

class SchedulerBench : public Bench {
 protected:
  /// Returns how many instructions issued.
  int run(const model::Config& config) {
    rtl::Session& session = open(config, rtl::Block::kWarpScheduler);
    const rtl::SchedulerPins pins(session.config);
    rtl::SchedulerAdapter adapter(session, pins, {});
    const auto own = model::Registry<model::WarpScheduler>::create(config.sm.scheduler, config.sm);
    const WarpMask all = model::low_bits<WarpMask>(pins.warps);
    warps_.assign(pins.warps, {});
    units_.assign(pins.warps, {});
    WarpMask live = 0, issued = 0, parked = 0;
    int issues = 0;
    for (model::Cycle now = 0; now < 20'000 && !session.mismatch; ++now) {
      SchedulerTwin::Inputs inputs{
          .started = some_of(all & ~live, 12), .exited = one_in(30) ? issued : 0, .units = units_};
      inputs.decoded = issued & ~inputs.exited;
      live = (live | inputs.started) & ~inputs.exited;
      for (const unsigned warp : SetBits(inputs.exited)) own->remove(warp);
      for (const unsigned warp : SetBits(inputs.started)) {
        own->add(warp);
        warps_[warp] = {};
      }
      for (const unsigned warp : SetBits(inputs.started | inputs.decoded))
        units_[warp] = static_cast<model::Unit>(between(0, model::kUnitCount - 1));
      if (inputs.decoded != 0) decode(warps_[any_of(inputs.decoded)], inputs, pins.entries);
      write_back(live, inputs);
      parked = (parked & ~some_of(parked, 8)) | (one_in(3) ? inputs.decoded : 0);
      inputs.parked = parked;
      inputs.fetched = live & ~parked & ~some_of(live, 5);
      inputs.free_units = ~some_of(0x7f, 4);

      SchedulerTwin::Outputs expected = check_hazards(inputs);
      const unsigned pick =
          expected.issuable != 0 ? own->pick({expected.issuable, parked}) : model::WarpScheduler::kNobody;
      expected.issue = pick != model::WarpScheduler::kNobody ? warp_bit(pick) : 0;
      issued = adapter.step(inputs, expected, now);
      issues += expected.issue != 0 ? 1 : 0;
    }
    close(adapter);
    return issues;
  }

 private:
  struct Warp {
    std::set<uint16_t> pending;
    std::vector<uint16_t> awaited;
  };

  /// Most are among a few, so that instructions depend on one another.
  std::vector<uint16_t> some_entries(uint32_t most, uint32_t entries) {
    std::vector<uint16_t> list(between(0, most));
    for (uint16_t& entry : list) entry = one_in(3) ? between(0, entries - 1) : entries - between(1, 4);
    return list;
  }

  void decode(Warp& warp, SchedulerTwin::Inputs& inputs, uint32_t entries) {
    inputs.reserved = reserved_ = some_entries(2, entries);
    inputs.awaited = warp.awaited = some_entries(4, entries);
    warp.pending.insert(reserved_.begin(), reserved_.end());
  }

  void write_back(WarpMask live, SchedulerTwin::Inputs& inputs) {
    results_.clear();
    for (const uint16_t warp : SetBits(live)) {
      std::erase_if(warps_[warp].pending, [&](uint16_t entry) {
        if (!one_in(10)) return false;
        results_.push_back({warp, entry});
        return true;
      });
    }
    inputs.written_back = results_;
  }

  SchedulerTwin::Outputs check_hazards(const SchedulerTwin::Inputs& inputs) const {
    SchedulerTwin::Outputs outputs;
    for (const unsigned index : SetBits(inputs.fetched)) {
      const Warp& warp = warps_[index];
      if (std::ranges::any_of(warp.awaited, [&](uint16_t entry) { return warp.pending.contains(entry); }))
        continue;
      outputs.ready |= warp_bit(index);
      if ((inputs.free_units >> static_cast<unsigned>(units_[index]) & 1) != 0)
        outputs.issuable |= warp_bit(index);
    }
    return outputs;
  }

  std::vector<Warp> warps_;
  std::vector<model::Unit> units_;
  std::vector<uint16_t> reserved_;
  std::vector<SchedulerTwin::Result> results_;
};

TEST_F(SchedulerBench, AgreesWithEachPolicy) {
  model::Config config;
  config.sm.max_warps = 22;
  config.sm.max_thread_registers = 20;
  config.sm.active_warps = 3;
  for (const char* scheduler : {"gto", "lrr", "two_level"}) {
    config.sm.scheduler = scheduler;
    EXPECT_GT(run(config), 8'000) << scheduler;
  }
  expect_line_coverage();
}

}  // namespace
}  // namespace heddle::test
