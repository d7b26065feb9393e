#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "model/sm/bank_arbiter.h"
#include "model/sm/coalescer.h"
#include "model/system/engine.h"

namespace heddle::model {

/// Runs launches with no time and no caches, straight on memory.
///
/// A block runs alone for a turn, which most need only one of. Those that need more share the time
/// with as many others as the machine could hold, so blocks and warps that wait for one another finish.
class FunctionalEngine final : public Engine {
 public:
  explicit FunctionalEngine(const Config& config);

  void start(KernelRun& run) override;
  bool advance(uint64_t cycles, Gpu::Host host) override;
  uint64_t cycles() const override { return 0; }

 private:
  /// A place on the machine for one block.
  struct Seat {
    Block block;
    std::vector<Warp> warps;
    std::vector<ptx::Row> registers;
    std::vector<std::byte> shared;
  };

  Seat& admit_block();
  void take_turn(Seat& seat);
  void run_warp(Seat& seat, Warp& warp);
  /// Returns false if the warp cannot go on for now.
  bool execute_rare(Seat& seat, Warp& warp, const ptx::Op& op, ptx::LaneMask lanes);
  std::optional<Fault> access_memory(Warp& warp, const ptx::Op& op, ptx::LaneMask lanes);
  void move_data(const Warp& warp, const ptx::Op& op, std::span<const Transaction> transactions);
  void watch_for_deadlock();
  uint64_t instructions_in(uint64_t cycles) const;

  const Config& config_;
  Clock clock_;
  BankArbiter arbiter_;
  Coalescer coalescer_;
  WarpAccess access_;

  KernelRun* run_ = nullptr;
  uint64_t capacity_ = 0;
  std::vector<std::unique_ptr<Seat>> seats_;
  std::vector<Seat*> free_seats_;
  std::deque<Seat*> running_;
  size_t turns_until_watch_ = 0;
  bool progressed_ = false;
  uint64_t executed_ = 0;  ///< over all launches; it is what a kernel reads as the clock
  uint64_t limit_ = 0;
};

}  // namespace heddle::model
