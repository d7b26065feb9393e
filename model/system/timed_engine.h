#pragma once

#include <memory>
#include <vector>

#include "model/memory/memory_system.h"
#include "model/sm/sm.h"
#include "model/system/engine.h"

namespace heddle::model {

/// Builds and binds a machine's modules, and runs launches on them cycle by cycle.
class TimedEngine final : public Engine, public sc_core::sc_module {
 public:
  TimedEngine(const sc_core::sc_module_name& name, Chip& chip);

  MemorySystem& memory_system() { return memory_system_; }

  /// The first core cycle that has not been simulated.
  Cycle now() const { return now_; }
  /// Lets time pass, in which whatever is under way goes on.
  void wait(Cycle cycles) { run_until(now_ + cycles); }

  void start(KernelRun& run) override;
  bool advance(uint64_t cycles, Gpu::Host host) override;
  uint64_t cycles() const override { return now_ - std::min(now_, run_->first_dispatch); }

 private:
  void run_until(Cycle cycle);
  Cycle limit() const;
  void watch_for_deadlock();
  void finish();

  Chip& chip_;
  Clock clock_;
  BlockDispatcher dispatcher_;
  MemorySystem memory_system_;
  std::vector<std::unique_ptr<Sm>> sms_;

  Cycle now_ = 0;
  bool halted_ = false;  ///< a launch was cut short, and its warps must never run again
  KernelRun* run_ = nullptr;
  Cycle launched_at_ = 0;
  Cycle next_watch_ = 0;
};

}  // namespace heddle::model
