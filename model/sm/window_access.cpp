#include "model/sm/window_access.h"

#include <algorithm>
#include <span>

#include "model/sm/lane_data.h"
#include "model/system/twins.h"
#include "ptx/semantics/semantics.h"

namespace heddle::model {
namespace {

void load(const ptx::Op& op, const ptx::Frame& frame, const LaneWindow& window, const std::byte* memory) {
  const unsigned bytes = access_bytes(op);
  const std::span results(op.dst.data(), op.memory.elements);
  if (op.memory.element_bytes == kWordBytes &&
      std::ranges::none_of(results, [](ptx::Operand result) { return result.wide; })) {
    for (const ptx::Operand result : results) {
      if (result.kind != ptx::Operand::Kind::kNone)
        gather_words(memory, window, frame.lanes<uint32_t>(result));
      memory += kWordBytes;
    }
    return;
  }
  LaneBuffer buffer;
  std::byte* const target = load_target(op, frame, buffer);
  copy_lanes(
      window.lanes, bytes, [=](unsigned lane) { return target + lane * bytes; },
      [&](unsigned lane) { return memory + window.offsets[lane]; });
  finish_load(op, frame, window.lanes, buffer);
}

bool store(const ptx::Op& op, const ptx::Frame& frame, const LaneWindow& window, std::byte* memory) {
  const unsigned bytes = access_bytes(op);
  LaneBuffer buffer;
  const std::byte* const source = store_source(op, frame, window.lanes, buffer);
  return update_lanes(
      window.lanes, bytes, [&](unsigned lane) { return memory + window.offsets[lane]; },
      [=](unsigned lane) { return source + lane * bytes; });
}

bool atomic(const ptx::Op& op, const ptx::Frame& frame, const LaneWindow& window, std::byte* memory) {
  AtomicOperation operation;
  read_atomic_operands(op, frame, operation);
  operation.function = ptx::in_shared_memory(operation.function);
  bool changed = false;
  for (const unsigned lane : SetBits(window.lanes))
    changed |= operation.apply(lane, memory + window.offsets[lane]);
  write_atomic_results(op, frame, window.lanes, operation);
  return changed;
}

/// Says whether memory changed.
inline bool move_data(const Warp& warp, const ptx::Op& op, const LaneWindow& window) {
  std::byte* const shared = warp.block->shared.data();
  if (op.kind != ptx::OpKind::kLoad)
    return (op.kind == ptx::OpKind::kStore ? store : atomic)(op, warp.frame, window, shared);
  load(op, warp.frame, window, shared);
  return false;
}

}  // namespace

WindowEffect access_window(const KernelRun& run, const Warp& warp, const ptx::Op& op,
                           const WarpAccess& resolved, const BankArbiter& arbiter, LineCounters& counters,
                           ArbiterTwin* twin, Cycle now) {
  const LaneWindow& window = resolved.window;
  if (op.memory.space == ptx::Space::kParameter) {
    load(op, warp.frame, window, run.launch.arguments.data());
    unsigned passes = 0;
    for (ptx::LaneMask left = window.lanes; left != 0; left &= ~lanes_like_first(window.offsets, left))
      ++passes;
    counters[Counter::kConstantAccesses] += passes;
    return {{passes, 0}, false};
  }

  const BankArbiter::Inputs access{window, window.lanes, access_bytes(op), op.kind == ptx::OpKind::kAtomic};
  WindowEffect effect{twin == nullptr ? arbiter.cost(access) : twin->serve(arbiter, access, now), false};
  ++counters[Counter::kScratchpadAccesses];
  counters[Counter::kScratchpadStores] += op.kind == ptx::OpKind::kStore ? 1 : 0;
  counters[Counter::kScratchpadPasses] += effect.cost.passes;
  counters[Counter::kScratchpadConflicts] += effect.cost.conflicts;
  if (resolved.stash_lanes == 0) [[likely]] {
    effect.changed_memory = move_data(warp, op, window);
  } else {
    ++counters[Counter::kStashAccesses];
    LaneWindow unmapped = window;
    unmapped.lanes &= ~resolved.stash_lanes;
    effect.changed_memory = move_data(warp, op, unmapped);
  }
  return effect;
}

}  // namespace heddle::model
