#pragma once

#include <memory>
#include <vector>

#include "model/sm/kernel_run.h"
#include "model/system/chip.h"
#include "model/system/mailbox.h"

namespace heddle::model {

struct DispatchOrder {
  enum class Kind : uint8_t {
    kLaunch,     ///< ask for blocks of `run`
    kBlock,      ///< answers the oldest request
    kExhausted,  ///< answers all others; report when drained
  };

  Kind kind;
  KernelRun* run;
  uint64_t block;
};

enum class SmReport : uint8_t { kWantsBlock, kDrained };

/// Hands a launch's blocks, one a cycle and in order, to the SMs that have set resources aside for one.
/// The SMs take turns, so a small grid spreads over all of them.
class BlockDispatcher final : public ClockedModule {
 public:
  BlockDispatcher(const sc_core::sc_module_name& name, Chip& chip);

  static Picoseconds latency(const Config& config) {
    return Clock(config.gpu.clock_mhz).duration(config.gpu.dispatch_latency);
  }
  /// A message for each block slot, and those that open and close a launch.
  static size_t mailbox_capacity(const Config& config) { return config.sm.max_blocks + 2; }

  /// Adds an SM, and returns where it reports.
  Mailbox<SmReport>& connect(Mailbox<DispatchOrder>& orders);

  /// Sets KernelRun::stop_at once all SMs have drained.
  void start(KernelRun& run, Cycle cycle);

 private:
  struct SmWires {
    Mailbox<DispatchOrder>* orders;
    std::unique_ptr<Mailbox<SmReport>> reports;
  };

  Cycle tick(Cycle now) override;
  void grant_block(Cycle now);
  void collect_drains(Cycle now);
  void broadcast(DispatchOrder::Kind kind, Cycle now);

  const Config& config_;
  std::vector<SmWires> sms_;
  KernelRun* run_ = nullptr;
  Cycle announce_at_ = kNever;
  uint64_t next_block_ = 0;
  size_t next_sm_ = 0;
  size_t drained_ = 0;
};

/// For a module in the core's clock domain, in cycle `now`: ends a launch's simulation as soon as can be.
inline void stop_run(KernelRun& run, const ClockedModule& module, Cycle now) {
  const Clock& clock = module.clock();
  run.stop_at =
      std::min(run.stop_at, clock.first_cycle_from(module.timeline().stop_after(clock.time_of(now))) + 1);
}

}  // namespace heddle::model
