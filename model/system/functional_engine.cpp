#include "model/system/functional_engine.h"

#include <algorithm>
#include <utility>

#include "model/sm/clearance.h"
#include "model/sm/control.h"
#include "model/sm/lane_data.h"
#include "model/sm/window_access.h"

namespace heddle::model {
namespace {

using ptx::LaneMask;
using ptx::OpKind;

constexpr uint64_t kBlockTurn = 16384;  // warp instructions
constexpr uint64_t kWarpTurn = 512;
constexpr uint64_t kLeastTurn = 32;  // so that a period ends even if every warp waits at a barrier

}  // namespace

FunctionalEngine::FunctionalEngine(const Config& config)
    : config_(config), clock_(config.gpu.clock_mhz), arbiter_(config.scratchpad.banks), coalescer_(config) {}

void FunctionalEngine::start(KernelRun& run) {
  const Occupancy fit = occupancy(config_, run.demand, run.launch.shape.grid.count());
  run.result.profile.peak_warps_per_sm = fit.warps_per_sm;
  jobs_.push_back({&run, uint64_t{fit.blocks_per_sm} * config_.gpu.sm_count});
}

uint64_t FunctionalEngine::advance(uint64_t work) {
  uint64_t done = 0;
  while (done < work) {
    const uint64_t before = executed_;
    run_next_block(jobs_.front());
    done += std::max(executed_ - before, kLeastTurn);
    if (run_->result.outcome != Outcome::kCompleted ||
        run_->blocks_finished == run_->launch.shape.grid.count()) {
      run_->finish();
      jobs_.pop_front();
      break;
    }
    jobs_.splice(jobs_.end(), jobs_, jobs_.begin());
  }
  return done;
}

void FunctionalEngine::halt() {
  for (const Job& job : std::exchange(jobs_, {})) {
    job.run->abort();
    job.run->finish();
  }
}

void FunctionalEngine::run_next_block(Job& job) {
  run_ = job.run;
  if (run_->blocks_started < run_->launch.shape.grid.count() && job.running.size() < job.capacity)
    job.running.push_front(&admit_block(job));
  Seat& seat = *job.running.front();
  job.running.pop_front();
  take_turn(seat);
  if (seat.block.barriers.live_warps() > 0) {
    job.running.push_back(&seat);
  } else {
    job.free_seats.push_back(&seat);
    ++run_->blocks_finished;
  }
}

FunctionalEngine::Seat& FunctionalEngine::admit_block(Job& job) {
  const uint32_t rows = run_->code.storage_rows;
  const uint32_t warps = run_->demand.warps;
  if (job.free_seats.empty()) {
    const auto number = static_cast<uint32_t>(job.seats.size());
    Seat& seat = *job.seats.emplace_back(std::make_unique<Seat>());
    seat.warps.resize(warps);
    seat.registers.resize(size_t{rows} * warps);
    seat.shared.resize(run_->shared_bytes);
    for (uint32_t index = 0; index < warps; ++index) {
      Warp& warp = seat.warps[index];
      warp.block = &seat.block;
      warp.index_in_block = index;
      warp.sm = number % config_.gpu.sm_count;
      warp.slot = number / config_.gpu.sm_count * warps + index;
    }
    job.free_seats.push_back(&seat);
  }
  Seat& seat = *job.free_seats.back();
  job.free_seats.pop_back();
  run_->start_block(seat.block, run_->blocks_started, seat.shared.data());
  for (Warp& warp : seat.warps)
    run_->start_warp(warp, seat.registers.data() + size_t{rows} * warp.index_in_block, warp.slot);
  progressed_ = true;
  return seat;
}

void FunctionalEngine::take_turn(Seat& seat) {
  const uint64_t end = executed_ + kBlockTurn;
  for (uint64_t before = UINT64_MAX; executed_ != before && executed_ < end;) {
    before = executed_;
    for (Warp& warp : seat.warps) {
      if (run_->result.outcome != Outcome::kCompleted) return;
      if (!warp.stack.finished() && warp.awaited_barrier == 0) run_warp(seat, warp);
    }
  }
}

void FunctionalEngine::run_warp(Seat& seat, Warp& warp) {
  const Instruction* const code = run_->code.instructions.data();
  InstructionProfile* const profile = &run_->profile_at(0);
  for (uint64_t count = 0; count < kWarpTurn; ++count) {
    const uint32_t pc = warp.stack.pc();
    const ptx::Op& op = code[pc].op;
    LaneMask lanes = count_issue(warp, op, profile[pc]);
    ++executed_;
    if (needs_clearance(*run_, warp, code[pc])) [[unlikely]] {
      const Clearance clearance = clear_to_execute(*run_, warp, code[pc], lanes);
      if (clearance.fault) return run_->fail(warp, *clearance.fault, 0);
      if (clearance.switched_path) continue;
      lanes = clearance.lanes;
    }
    if (op.kind == OpKind::kBranch) {
      take_branch(*run_, warp, op, lanes);
    } else if (op.kind == OpKind::kCompute || lanes == 0) {
      if (lanes != 0) op.execute(op, warp.frame, lanes);
      warp.stack.step();
    } else if (!execute_rare(seat, warp, op, lanes)) {
      return;
    }
  }
}

bool FunctionalEngine::execute_rare(Seat& seat, Warp& warp, const ptx::Op& op, LaneMask lanes) {
  std::optional<Fault> fault;
  BarrierMask opened = 0;
  switch (op.kind) {
    case OpKind::kLoad:
    case OpKind::kStore:
    case OpKind::kAtomic:
      fault = access_memory(warp, op, lanes);
      break;
    case OpKind::kTexture:
      fault = texture_.run_untimed(*run_, warp, op, lanes, run_->profile_at(warp.stack.pc()).counters);
      break;
    case OpKind::kTransfer:
      if (op.transfer.has_addresses()) fault = transfer(warp, op, lanes);
      break;
    case OpKind::kReadSpecial:
      read_special(*run_, warp, op, lanes, clock_, executed_);
      progressed_ |= reads_time(op);
      break;
    case OpKind::kBarrier: {
      Barriers::Event event;
      fault = reach_barrier(*run_, warp, op, lanes, event);
      if (fault) break;
      if (op.barrier.waits) warp.await_barrier(event.number);
      opened = seat.block.barriers.take(event);
      break;
    }
    case OpKind::kTrap:
      fault = trap_fault(*run_, op, lanes);
      break;
    default:  // an exit moves the stack below, and with one copy of memory a fence has nothing to order
      break;
  }
  if (fault) {
    run_->fail(warp, *fault, 0);
    return false;
  }
  warp.stack.exit(op.kind == OpKind::kExit ? lanes : 0);
  if (warp.stack.finished()) {
    opened = seat.block.barriers.take({.exit = true});
    progressed_ = true;
  }
  if (opened != 0) {
    for (Warp& member : seat.warps) {
      if ((member.awaited_barrier & opened) != 0) leave_barrier(*run_, member);
    }
  }
  return !warp.stack.finished() && warp.awaited_barrier == 0;
}

std::optional<Fault> FunctionalEngine::access_memory(Warp& warp, const ptx::Op& op, LaneMask lanes) {
  if (std::optional<Fault> fault = access_.resolve(*run_, warp, op, lanes)) return fault;
  LineCounters& counters = run_->profile_at(warp.stack.pc()).counters;
  if (access_.window.lanes != 0)
    progressed_ |= access_window(*run_, warp, op, access_, arbiter_, counters).changed_memory;
  if (access_.memory_lanes() != 0) move_data(warp, op, coalescer_.coalesce(op, access_, counters));
  return std::nullopt;
}

std::optional<Fault> FunctionalEngine::transfer(Warp& warp, const ptx::Op& op, LaneMask lanes) {
  if (std::optional<Fault> fault = plan_.make(*run_, warp, op, lanes)) return fault;
  progressed_ |= plan_.changed_memory();
  for (const DmaRun& run : plan_.runs()) {
    std::byte* from = run_->memory.at_physical(LineFormat(config_.memory).address_of(run.line) + run.offset);
    std::byte* to = &warp.block->shared[run.place];
    if (op.transfer.form == ptx::Transfer::Form::kStoreTile) std::swap(from, to);
    progressed_ |= overwrite(to, from, run.bytes);
  }
  return std::nullopt;
}

void FunctionalEngine::move_data(const Warp& warp, const ptx::Op& op,
                                 std::span<const Transaction> transactions) {
  const LaneMask lanes = access_.memory_lanes();
  if (op.kind == OpKind::kAtomic) {
    AtomicOperation operation;
    read_atomic_operands(op, warp.frame, operation);
    for (const unsigned lane : SetBits(lanes))
      progressed_ |= operation.apply(lane, AddressSpace::at(access_.addresses[lane]));
    return write_atomic_results(op, warp.frame, lanes, operation);
  }

  const bool is_load = op.kind == OpKind::kLoad;
  const unsigned stride = access_bytes(op);
  LaneBuffer buffer;
  std::byte* const target = is_load ? load_target(op, warp.frame, buffer) : nullptr;
  const std::byte* const source = is_load ? nullptr : store_source(op, warp.frame, lanes, buffer);
  for (const Transaction& transaction : transactions) {
    const Piece piece = Piece::of(transaction.word, stride);
    const auto in_memory = [line = AddressSpace::at(transaction.line), start = transaction.line,
                            addresses = access_.addresses_of(transaction.word).data()](unsigned lane) {
      return line + (addresses[lane] - start);
    };
    if (is_load) {
      copy_lanes(
          transaction.lanes, piece.bytes,
          [=](unsigned lane) { return target + lane * stride + piece.first_byte; }, in_memory);
    } else {
      progressed_ |= update_lanes(transaction.lanes, piece.bytes, in_memory,
                                  [=](unsigned lane) { return source + lane * stride + piece.first_byte; });
    }
  }
  if (is_load) finish_load(op, warp.frame, lanes, buffer);
}

void FunctionalEngine::list_warps(const KernelRun& run, std::vector<const Warp*>& warps) const {
  for (const auto& seat : std::ranges::find(jobs_, &run, &Job::run)->seats) {
    for (const Warp& warp : seat->warps) {
      if (!warp.stack.finished()) warps.push_back(&warp);
    }
  }
}

}  // namespace heddle::model
