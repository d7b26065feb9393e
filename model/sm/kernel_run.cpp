#include "model/sm/kernel_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "model/inspect/lane_events.h"
#include "model/memory/line.h"

namespace heddle::model {
namespace {

ptx::Dim3 index_of(uint64_t number, const ptx::Dim3& size) {
  return {static_cast<uint32_t>(number % size.x), static_cast<uint32_t>(number / size.x % size.y),
          static_cast<uint32_t>(number / size.x / size.y)};
}

}  // namespace

std::string to_text(const ptx::Dim3& index) { return fmt::format("({}, {}, {})", index.x, index.y, index.z); }

KernelRun::KernelRun(Launch request, const KernelCode& kernel, const AddressSpace& space,
                     const DeadlockWatch& deadlock_watch, const Config& config)
    : launch(std::move(request)),
      code(kernel),
      program(*kernel.program),
      memory(space),
      demand(block_demand(config, program, launch.shape)),
      residency(plan_residency(config, launch, kernel, demand)),
      warp_width(config.sm.warp_width),
      most_maps(config.stash.maps),
      shared_bytes(program.shared_bytes + launch.shape.dynamic_shared_bytes),
      watch(deadlock_watch),
      constants_(program.constant_pool(launch.shape, launch.arguments, launch.environment)),
      thread_index_(demand.warps),
      local_bytes_per_warp_(round_up(round_up(uint64_t{program.local_bytes}, 4) * warp_width, kMaxLineBytes)),
      sm_count_(config.gpu.sm_count) {
  result.number = launch.number;
  result.profile.instructions.resize(code.instructions.size());
  for (uint32_t thread = 0; thread < launch.shape.block.count(); ++thread) {
    const ptx::Dim3 index = index_of(thread, launch.shape.block);
    auto& [x, y, z] = thread_index_[thread / warp_width];
    const unsigned lane = thread % warp_width;
    x.lanes[lane] = index.x;
    y.lanes[lane] = index.y;
    z.lanes[lane] = index.z;
  }
}

void KernelRun::start_block(Block& block, uint64_t number, std::byte* shared) {
  block = {index_of(number, launch.shape.grid),
           {shared, shared_bytes},
           Barriers(demand.warps),
           RollCall(demand.warps)};
  std::ranges::fill(block.shared, std::byte{0});
  ++blocks_started;
}

void KernelRun::start_warp(Warp& warp, ptx::Row* registers, uint32_t seat) {
  const auto threads_left =
      static_cast<uint32_t>(launch.shape.block.count()) - warp.index_in_block * warp_width;
  warp.stack.start(low_bits<ptx::LaneMask>(std::min(threads_left, warp_width)));
  warp.registers = {registers, code.storage_rows};
  std::ranges::fill(std::as_writable_bytes(warp.registers), std::byte{0});
  warp.predicates.assign(program.predicates, 0);
  warp.predicates[ptx::kTruePredicate] = ~ptx::LaneMask{0};
  warp.frame = {{registers, constants_.data()}, warp.predicates.data(), warp_width};
  if (local_memory_ != nullptr) {
    // A grid that does not fill the machine has room for just its own blocks, so it can afford large stacks.
    const ptx::Dim3 &grid = launch.shape.grid, &index = warp.block->index;
    const uint64_t block = (index.z * grid.y + index.y) * grid.x + index.x;
    const uint64_t place = fits_in_seats() ? block * demand.warps + warp.index_in_block
                                           : uint64_t{warp.sm} * residency.most_warps + seat;
    warp.local_memory = local_memory_->begin + place * local_bytes_per_warp_;
  }
  ++metrics().counters[Counter::kWarps];
  warp.awaited_barrier = 0;
  warp.loop.forget();
}

bool KernelRun::owns(const InstructionProfile* profile) const {
  const std::vector<InstructionProfile>& own = result.profile.instructions;
  return !std::less()(profile, own.data()) && std::less()(profile, own.data() + own.size());
}

uint64_t KernelRun::warp_instructions() const {
  uint64_t count = 0;
  for (const InstructionProfile& instruction : result.profile.instructions)
    count += instruction.warp_instructions;
  return count;
}

void KernelRun::fail(const Warp& warp, const Fault& fault, Cycle now) {
  if (first_fault_ <= std::pair(now, warp.sm)) return;
  first_fault_ = {now, warp.sm};
  const ptx::Dim3 thread = index_of(warp.index_in_block * warp_width + fault.lane, launch.shape.block);
  result.outcome = fault.outcome;
  result.diagnosis =
      fmt::format("{}: fault in kernel {}, block {}, thread {}:\n  {}\n", program.place(warp.stack.pc()),
                  launch.display_name, to_text(warp.block->index), to_text(thread), fault.cause);
}

void KernelRun::abort() {
  if (result.outcome == Outcome::kCompleted) result.outcome = Outcome::kAborted;
}

void KernelRun::finish() {
  ended = true;
  Metrics& total = metrics();
  for (uint32_t pc = 0; pc < program.ops.size(); ++pc) {
    InstructionProfile& instruction = profile_at(pc);
    if (program.ops[pc].op_class == ptx::OpClass::kTensor)
      instruction.counters[Counter::kTensorInstructions] = instruction.warp_instructions;
    total.warp_instructions += instruction.warp_instructions;
    total.thread_instructions += instruction.thread_instructions;
    total.stalls += instruction.stalls;
    total.counters += instruction.counters;
    count_lane_events(program.ops[pc], instruction.thread_instructions, total.counters);
  }
  if (result.outcome == Outcome::kCompleted) result.warnings = stray_loads.warnings(program);
  total.counters[Counter::kBlocks] = blocks_started;
  add_up_resource_use();
  if (residency.vetoed_at) {
    result.warnings.push_back(
        fmt::format("{}: warning: this may wait for another block, so {} starts only whole blocks",
                    program.place(*residency.vetoed_at), launch.display_name));
  }
}

void KernelRun::add_up_resource_use() {
  Metrics& total = metrics();
  if (launch.functional) return;
  total.warp_stalls[Stall::kNoStall] = total.warp_instructions;
  const uint64_t finished = total.warp_stalls[Stall::kIdle], running = total.warp_stalls.sum() - finished;
  const uint64_t registers = uint64_t{demand.rows_per_warp} * warp_width;
  ResourceUse& use = total.resource_use;
  use.running = {{running, running * registers, running * demand.shared_bytes / demand.warps}};
  use.temporal_waste[Resource::kWarpSlots] = finished;
  use.temporal_waste[Resource::kRegisters] = finished * registers;
}

}  // namespace heddle::model
