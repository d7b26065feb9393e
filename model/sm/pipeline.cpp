#include "model/sm/pipeline.h"

#include "model/sm/block_dispatcher.h"
#include "model/sm/clearance.h"
#include "model/sm/control.h"
#include "model/system/registry.h"

namespace heddle::model {

using ptx::LaneMask;
using ptx::OpKind;

Pipeline::Pipeline(const ClockedModule& sm, uint32_t sm_index, Chip& chip, NetworkPort& port,
                   Scratchpad& scratchpad)
    : sm_(sm),
      chip_(chip),
      config_(chip.config.sm),
      tracer_(chip.trace.wanted() ? std::make_unique<WarpTracer>(chip.trace, config_.max_warps) : nullptr),
      fetch_(chip, port),
      states_(fetch_),
      lsu_(chip, port, scratchpad, *this, tracer_.get()),
      fences_(lsu_),
      partitions_(config_.partitions),
      warps_(config_.max_warps),
      pipes_free_(kPipeCount * config_.partitions),
      first_to_issue_(partitions_.data()),
      meter_(chip.stall_log) {
  const uint32_t count = config_.partitions;
  const std::array pipes = pipe_counts(config_);
  for (uint32_t index = 0; index < count; ++index) {
    partitions_[index].scheduler = Registry<WarpScheduler>::create(config_.scheduler, config_);
    partitions_[index].sfu_takes_alu_work = config_.sfu_takes_alu_work;
    partitions_[index].collectors = OperandCollectors(config_);
    for (size_t unit = 0; unit < kPipeCount; ++unit) {
      partitions_[index].pipe_free[unit] = &pipes_free_[unit * count + index * pipes[unit] / count];
    }
  }
  for (uint32_t slot = 0; slot < config_.max_warps; ++slot) {
    ResidentWarp& resident = warps_[slot];
    resident.warp.slot = slot;
    resident.partition = &partitions_[slot % count];
    resident.bit = warp_bit(slot / count);
    resident.partition->warps.push_back(&resident);
  }
  if (chip.twins != nullptr) attach_twins(*chip.twins, sm_index);
}

void Pipeline::attach_twins(Twins& twins, uint32_t sm_index) {
  lsu_.attach(twins.scratchpad_arbiter(sm_index));
  classifier_twin_ = twins.stall_classifier(sm_index);
  twin_states_.resize(partitions_.size());
  for (uint32_t index = 0; index < partitions_.size(); ++index) {
    SchedulerTwin* const twin = twins.warp_scheduler(sm_index, index);
    if (twin == nullptr) continue;
    Partition& partition = partitions_[index];
    auto probe =
        std::make_unique<TwinProbe>(std::move(partition.scheduler), *twin, partition, lsu_, last_tick_);
    probes_.push_back(probe.get());
    partition.scheduler = std::move(probe);
  }
  observed_ = observed_ || classifier_twin_ != nullptr || !probes_.empty();
}

void Pipeline::begin_launch() {
  ++launches_;
  l1().acquire();
  lsu_.constant_cache().invalidate();
  if (chip_.config.memory.flush_before_launch) fetch_.invalidate();
}

void Pipeline::start(ResidentWarp& warp, KernelRun& run, Cycle now) {
  warp.run = &run;
  warp.code = run.code.instructions.data();
  warp.profile = &run.profile_at(0);
  warp.scoreboard.assign(run.code.scoreboard_entries, {});
  warp.buffered_group = ResidentWarp::kEmptyBuffer;
  warp.partition->started |= warp.bit;
  states_.review(warp, now);
}

void Pipeline::enrol_started() {
  for (Partition& partition : partitions_) {
    for (const unsigned index : SetBits(std::exchange(partition.started, 0))) partition.scheduler->add(index);
  }
}

bool Pipeline::settled(Cycle since) const {
  return !lsu_.dma().busy_since(since) && std::ranges::none_of(warps_, [](const ResidentWarp& warp) {
    return warp.outstanding_accesses > 0 && (warp.wait == Wait::kBarrier || warp.wait == Wait::kBlockEnd);
  });
}

void Pipeline::receive(Packet& packet, Cycle now) {
  if (packet.client == Packet::Client::kL1) return l1().receive(packet, now);
  if (packet.client == Packet::Client::kConstantCache) {
    lsu_.constant_line_arrived(packet, now);
  } else {
    fetch_.fill(packet);
    for (ResidentWarp& warp : warps_) {
      if (warp.wait != Wait::kFetch) continue;
      WarpStates::unpark(warp, Stall::kControl, now);
      states_.review(warp, now);
    }
  }
  packet.release();
}

/// As in GSI's case study, an access that meets a transfer holds up the whole load/store unit.
void Pipeline::interlock_dma(Cycle now) {
  if (!lsu_.accepts(now)) return;
  for (Partition& partition : partitions_) {
    if (partition.alarm_due(now)) states_.ring_alarms(partition, now);
    for (const unsigned index : SetBits(partition.ready_for(Unit::kLoadStore))) {
      if (lsu_.must_wait_for_dma(*partition.warps[index])) return lsu_.hold();
    }
  }
}

inline Cycle Pipeline::step(Cycle now) {
  const bool uses_dma = lsu_.uses_dma();
  if (uses_dma) [[unlikely]]
    lsu_.tick_dma(now);
  lsu_.tick(now);
  const bool fences_moved = !fences_.empty() && fences_.tick(states_, now);
  if (uses_dma) [[unlikely]]
    interlock_dma(now);
  const bool issued = issue_stage(now);
  refusal_ = lsu_.refusal();
  if (issued) return now + 1;
  verdict_ = judge_stall(now);
  return fences_moved || (uses_dma && lsu_.dma().can_send()) ? now + 1 : end_of_stall(now);
}

Cycle Pipeline::tick(Cycle now) {
  const Cycle next = step(now);
  if (observed_) [[unlikely]]
    return observe(now, next);
  return next;
}

Cycle Pipeline::observe(Cycle now, Cycle next) {
  for (TwinProbe* probe : probes_) probe->end_cycle();
  if (classifier_twin_ != nullptr) ask_classifier_twin(now);
  // These twins' inputs change in cycles that the model would skip.
  const bool has_twins = classifier_twin_ != nullptr || !probes_.empty();
  if (has_twins && std::ranges::any_of(partitions_, &Partition::has_warps)) next = now + 1;
  if (tracer_) tracer_->observe(warps_, lsu_.accepts(now) ? Stall::kNoStall : refusal_, now, next);
  return next;
}

inline ResidentWarp* Pipeline::pick(Partition& partition, WarpMask ready) const {
  if (ready == 0) return nullptr;
  const unsigned slot = partition.scheduler->pick({ready, partition.parked});
  if (slot < WarpScheduler::kNobody && (ready & warp_bit(slot)) != 0) [[likely]]
    return partition.warps[slot];
  if (slot != WarpScheduler::kNobody)
    stop_for_policy(config_.scheduler, "has picked a warp that is not ready");
  return nullptr;
}

bool Pipeline::issue_stage(Cycle now) {
  const auto after = [&](Partition* partition) {
    return partition == &partitions_.back() ? partitions_.data() : partition + 1;
  };
  bool issued = false;
  unsigned wanting_lsu = 0;
  Partition* const first = first_to_issue_;
  Partition* partition = first;
  do {
    if (partition->alarm_due(now)) states_.ring_alarms(*partition, now);
    if ((*partition)[State::kReady] == 0) continue;
    WarpMask left_waiting = partition->ready_for(Unit::kLoadStore);
    if (ResidentWarp* const picked = pick(*partition, issuable(*partition, now))) {
      ResidentWarp& warp = *picked;
      left_waiting &= ~warp.bit;
      if (!std::exchange(issued, true)) {
        verdict_ = {StallClass::kNoStall, &warp.profile[warp.warp.stack.pc()].stalls[Stall::kNoStall]};
        first_to_issue_ = after(partition);  // so partitions take turns at the units that they share
      }
      if (tracer_) [[unlikely]]
        tracer_->issue(warp, now);
      const Unit unit = warp.code[warp.warp.stack.pc()].unit;
      execute(warp, now);
      if (config_.issue_width > 1) [[unlikely]]
        left_waiting &= ~co_issue(*partition, warp.bit, unit, now);
    }
    wanting_lsu += std::popcount(left_waiting);
  } while ((partition = after(partition)) != first);
  refused_warps_ = lsu_.accepts(now) ? 0 : wanting_lsu;
  return issued;
}

/// Fills a partition's further issue slots. Returns the warps that have issued, the first included.
WarpMask Pipeline::co_issue(Partition& partition, WarpMask issued, Unit unit, Cycle now) {
  bool control_is_taken = unit == Unit::kControl;
  for (uint32_t slot = 1; slot < config_.issue_width; ++slot) {
    const WarpMask ready =
        issuable(partition, now) & ~issued & ~(control_is_taken ? partition.ready_for(Unit::kControl) : 0);
    ResidentWarp* const picked = pick(partition, ready);
    if (picked == nullptr) break;
    ResidentWarp& warp = *picked;
    issued |= warp.bit;
    control_is_taken |= warp.code[warp.warp.stack.pc()].unit == Unit::kControl;
    if (tracer_) tracer_->issue(warp, now);
    execute(warp, now);
  }
  return issued;
}

/// Returns the cycle from which the instruction's latency counts.
inline Cycle Pipeline::enter_pipe(ResidentWarp& warp, const Instruction& instruction,
                                  InstructionProfile& profile, Cycle now) {
  Partition& partition = *warp.partition;
  Cycle late = 0;
  if (partition.collectors.modelled()) {
    late = partition.collectors.collect(instruction, warp.warp.slot, now);
    if (late > 0) profile.counters[Counter::kRegisterConflicts] += late;
  }
  partition.occupy(instruction.unit, now, now + late + instruction.interval);
  return now + late;
}

[[gnu::always_inline]] inline void Pipeline::execute(ResidentWarp& warp, Cycle now) {
  const uint32_t pc = warp.warp.stack.pc();
  const Instruction& instruction = warp.code[pc];
  const ptx::Op& op = instruction.op;
  InstructionProfile& profile = warp.profile[pc];
  WarpStates::issue(warp, instruction.unit, now);
  LaneMask lanes = count_issue(warp.warp, op, profile);
  if (needs_clearance(*warp.run, warp.warp, instruction)) [[unlikely]] {
    const Clearance clearance = clear_to_execute(*warp.run, warp.warp, instruction, lanes);
    if (clearance.fault) return fail(warp, *clearance.fault, now);
    if (clearance.switched_path) return go_on(warp, pc, now);
    lanes = clearance.lanes;
  }

  if (instruction.unit == Unit::kLoadStore) {
    if (lanes != 0) {
      if (const std::optional<Fault> fault = lsu_.issue(warp, lanes, now)) return fail(warp, *fault, now);
    }
    warp.warp.stack.step();
    return go_on(warp, pc, now);
  }

  const Cycle start = instruction.unit == Unit::kControl ? now : enter_pipe(warp, instruction, profile, now);
  warp.expect_results(
      instruction, {start + instruction.latency, &profile.stalls[Stall::kComputeData], Stall::kComputeData});
  if (op.kind == OpKind::kBranch) {
    take_branch(*warp.run, warp.warp, op, lanes);
    if (warp.warp.stack.pc() == pc + 1) return go_on_after(config_.fall_through_latency, warp, now);
  } else if (op.kind == OpKind::kCompute || lanes == 0) {
    if (lanes != 0) op.execute(op, warp.warp.frame, lanes);
    warp.warp.stack.step();
  } else {
    return execute_rare(warp, instruction, lanes, now);
  }
  go_on(warp, pc, now);
}

void Pipeline::execute_rare(ResidentWarp& warp, const Instruction& instruction, LaneMask lanes, Cycle now) {
  const ptx::Op& op = instruction.op;
  ReconvergenceStack& stack = warp.warp.stack;
  const uint32_t pc = stack.pc();
  uint64_t* const synchronization = &warp.profile[pc].stalls[Stall::kSynchronization];
  switch (op.kind) {
    case OpKind::kReadSpecial:
      read_special(*warp.run, warp.warp, op, lanes, sm_.clock(), now);
      if (reads_time(op)) chip_.progressed = true;
      stack.step();
      return go_on(warp, pc, now);
    case OpKind::kExit:
      stack.exit(lanes);
      return stack.finished() ? exit(warp, now) : go_on(warp, pc, now);
    case OpKind::kBarrier: {
      Barriers::Event event;
      if (const std::optional<Fault> fault = reach_barrier(*warp.run, warp.warp, op, lanes, event))
        return fail(warp, *fault, now);
      arrivals_counted_ = std::max(arrivals_counted_, now) + config_.barrier_interval;
      stack.step();
      WarpStates::park(warp, Wait::kBarrier, synchronization, now + 1);
      return post_barrier_event(warp, event, now);
    }
    case OpKind::kFence:
      stack.step();
      WarpStates::park(warp, Wait::kFence, synchronization, now + 1);
      return fences_.add(warp, op.fence);
    case OpKind::kTransfer: {
      using Form = ptx::Transfer::Form;
      stack.step();
      if (op.transfer.form != Form::kWait) ++warp.groups;
      if (op.transfer.form != Form::kCommit)
        warp.awaited_groups = saturating_subtract(warp.groups, op.transfer.pending);
      if (!await_transfers(warp, now + 1)) go_on(warp, pc, now);
      return;
    }
    default:
      return fail(warp, trap_fault(*warp.run, op, lanes), now);
  }
}

bool Pipeline::await_transfers(ResidentWarp& warp, Cycle now) {
  uint64_t* const blame = lsu_.awaited_transfer(warp);
  if (blame == nullptr) {
    warp.awaited_groups = 0;
    return false;
  }
  WarpStates::park(warp, Wait::kLoad, blame, now);
  return true;
}

inline void Pipeline::go_on(ResidentWarp& warp, uint32_t pc, Cycle now) {
  if (warp.warp.stack.pc() == pc + 1) return states_.review(warp, now + 1);
  warp.buffered_group = ResidentWarp::kEmptyBuffer;
  go_on_after(config_.branch_latency, warp, now);
}

inline void Pipeline::go_on_after(uint32_t latency, ResidentWarp& warp, Cycle now) {
  if (latency == 1) return states_.review(warp, now + 1);
  uint64_t* const blame = &warp.profile[warp.warp.stack.pc()].stalls[Stall::kControl];
  WarpStates::hold(warp, State::kControl, {now + latency, blame, Stall::kControl}, now + 1);
}

void Pipeline::post_barrier_event(ResidentWarp& warp, const Barriers::Event& event, Cycle now) {
  warp.uncounted = event;
  warp.barrier_opens = std::max(arrivals_counted_, now) + config_.barrier_latency;
  on_barrier_event(warp, now);
}

void Pipeline::barrier_counted(ResidentWarp& warp, BarrierMask opened, Cycle now) {
  const Barriers::Event event = std::exchange(warp.uncounted, std::nullopt).value();
  ResidentBlock& block = *warp.block;
  block.block.barriers.count(event);
  if (event.exit) {
    // Its block may end with it, but not while another warp waits.
    retire_if_done(warp, now);
  } else if (warp.code[warp.warp.barrier_pc].op.barrier.waits) {
    warp.warp.await_barrier(event.number);
  } else {
    WarpStates::unpark(warp, Stall::kSynchronization, now);
    go_on(warp, warp.warp.barrier_pc, now - 1);
  }
  if (opened == 0) return;

  block.block.barriers.open(opened);
  const Cycle open = std::max(warp.barrier_opens, now + 1);
  for (ResidentWarp* member : block.warps) {
    if ((member->warp.awaited_barrier & opened) == 0) continue;
    leave_barrier(*member->run, member->warp);
    WarpStates::unpark(*member, Stall::kSynchronization, now);
    WarpStates::hold(*member, State::kSynchronization, {open, member->blame, Stall::kSynchronization}, now);
  }
}

void Pipeline::retire_if_done(ResidentWarp& warp, Cycle now) {
  if (warp.outstanding_accesses == 0 && !warp.uncounted) on_warp_retired(warp, now);
}

void Pipeline::exit(ResidentWarp& warp, Cycle now) {
  chip_.progressed = true;
  warp.partition->scheduler->remove(std::countr_zero(warp.bit));
  WarpStates::park(warp, Wait::kBlockEnd, nullptr, now + 1);
  if (warp.stay != nullptr) warp.stay->exit_cycle = now + 1;
  if (warp.run->code.has_barrier) post_barrier_event(warp, {.exit = true}, now);
  retire_if_done(warp, now);
}

void Pipeline::fail(ResidentWarp& warp, const Fault& fault, Cycle now) {
  warp.run->fail(warp.warp, fault, now);
  stop_run(*warp.run, sm_, now);
  ++warp.outstanding_accesses;  // so it never retires
  WarpStates::park(warp, Wait::kBlockEnd, nullptr, now + 1);
}

void Pipeline::access_done(ResidentWarp& warp, const uint64_t* blame, Stall level, Cycle now) {
  if (warp.wait == Wait::kLoad && warp.blame == blame) {
    WarpStates::unpark(warp, level, now);
    if (warp.awaited_groups == 0 || !await_transfers(warp, now)) states_.review(warp, now);
  } else if (warp.wait == Wait::kBlockEnd) {
    retire_if_done(warp, now);
  }
}

}  // namespace heddle::model
