#include "model/sm/warp_access.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/sm/lane_data.h"

namespace heddle::model {
namespace {

using ptx::LaneMask;
using ptx::Space;

bool is_window(Space space) {
  return space == Space::kShared || space == Space::kLocal || space == Space::kParameter;
}

uint64_t window_bytes(const KernelRun& run, Space space) {
  if (space == Space::kShared) return run.shared_bytes;
  return space == Space::kLocal ? run.program.local_bytes : run.program.parameter_bytes;
}

bool in_bounds(const KernelRun& run, Location at, unsigned bytes) {
  if (is_window(at.space)) return at.address + bytes <= window_bytes(run, at.space);
  const Allocation* allocation = run.memory.find(at.address);
  return allocation != nullptr && at.address + bytes <= allocation->end();
}

std::string describe(const KernelRun& run, const ptx::Op& op, Location at) {
  const char* const verb = op.kind == ptx::OpKind::kLoad    ? "load"
                           : op.kind == ptx::OpKind::kStore ? "store"
                                                            : "atomic";
  const unsigned bytes = access_bytes(op);
  if (!is_window(at.space)) {
    return fmt::format("{}-byte {} at {:#x}: {}", bytes, verb, at.address,
                       run.memory.describe(at.address, bytes));
  }
  const char* const memory = at.space == Space::kShared  ? "the block's shared memory"
                             : at.space == Space::kLocal ? "the thread's local memory"
                                                         : "the kernel's parameters";
  return fmt::format("{}-byte {} at offset {} of {} ({} bytes)", bytes, verb,
                     static_cast<int32_t>(at.address), memory, window_bytes(run, at.space));
}

std::optional<Fault> check(const KernelRun& run, const ptx::Op& op, Location at, unsigned lane) {
  const unsigned bytes = access_bytes(op);
  if (!in_bounds(run, at, bytes))
    return Fault{Outcome::kIllegalAddress, lane, "invalid " + describe(run, op, at)};
  if ((at.address & (bytes - 1)) != 0)
    return Fault{Outcome::kMisalignedAddress, lane, "misaligned " + describe(run, op, at)};
  if (op.kind == ptx::OpKind::kAtomic && at.space == Space::kLocal) {
    return Fault{Outcome::kIllegalAddress, lane,
                 describe(run, op, at) + ": atomics need global or shared memory"};
  }
  return std::nullopt;
}

void compute_window(const Warp& warp, const ptx::Op& op, LaneMask lanes, LaneWindow& window) {
  const auto* bases = warp.frame.lanes<uint32_t>(op.src[0]);
  ptx::Row low_halves;
  if (op.src[0].wide) {
    for (size_t lane = 0; lane < ptx::kMaxLanes; ++lane) low_halves.lanes[lane] = bases[2 * lane];
    bases = low_halves.lanes.data();
  }
  compute_offsets(bases, static_cast<uint32_t>(op.memory.offset), lanes, access_bytes(op), window);
}

}  // namespace

Location locate(const Warp& warp, const ptx::Op& op, unsigned lane) {
  const uint64_t address =
      warp.frame.value(op.src[0], lane) + static_cast<uint64_t>(int64_t{op.memory.offset});
  const Space space = op.memory.space;
  if (space == Space::kGlobal || space == Space::kConstant) return {space, address};
  if (space != Space::kGeneric) return {space, static_cast<uint32_t>(address)};
  if (address - ptx::kSharedWindow < ptx::kWindowBytes) return {Space::kShared, address - ptx::kSharedWindow};
  if (address - ptx::kLocalWindow < ptx::kWindowBytes) return {Space::kLocal, address - ptx::kLocalWindow};
  return {Space::kGlobal, address};
}

std::optional<Fault> WarpAccess::resolve(KernelRun& run, const Warp& warp, const ptx::Op& op,
                                         LaneMask lanes) {
  window.lanes = global_lanes = local_lanes = stash_lanes = split_lanes = 0;
  std::optional<Fault> fault = find_places(run, warp, op, lanes);
  if (!warp.block->maps.empty() && !fault && op.memory.space != Space::kParameter) [[unlikely]]
    return follow_maps(run, warp, op);
  return fault;
}

std::optional<Fault> WarpAccess::follow_maps(const KernelRun& run, const Warp& warp, const ptx::Op& op) {
  const unsigned bytes = access_bytes(op);
  for (const unsigned lane : SetBits(window.lanes)) {
    const uint32_t offset = window.offsets[lane];
    const auto tile = std::ranges::find_if(warp.block->maps,
                                           [&](const Tile& each) { return each.overlaps(offset, bytes); });
    if (tile == warp.block->maps.end()) continue;
    const auto refuse = [&](const char* why) {
      return Fault{Outcome::kIllegalAddress, lane, describe(run, op, {Space::kShared, offset}) + why};
    };
    if (!tile->holds(offset, bytes)) return refuse(": only a part of it lies in a mapped tile");
    addresses[lane] = tile->global_of(offset);
    stash_lanes |= 1U << lane;
    bool split = addresses[lane] % bytes != 0;
    for (unsigned word = 1; word < bytes / kWordBytes; ++word) {
      later_words[word - 1][lane] = tile->global_of(offset + word * kWordBytes);
      split = split || later_words[word - 1][lane] != addresses[lane] + word * kWordBytes;
    }
    if (split && op.kind == ptx::OpKind::kAtomic) return refuse(": it is not mapped to one aligned place");
    split_lanes |= LaneMask{split} << lane;
  }
  if (stash_lanes != 0) {
    pattern = AddressPattern::kScattered;
    allocation = nullptr;
  }
  return std::nullopt;
}

inline std::optional<Fault> WarpAccess::find_places(KernelRun& run, const Warp& warp, const ptx::Op& op,
                                                    LaneMask lanes) {
  const Space space = op.memory.space;
  if (run.stray_loads.any() && op.kind == ptx::OpKind::kLoad && op.memory.element_bytes < 4 &&
      space != Space::kParameter) [[unlikely]] {
    const std::optional<Fault> fault = resolve_each_lane(run, warp, op, lanes);
    return fault ? fault : run.stray_loads.check_narrow_load(warp, window);
  }
  if (space == Space::kShared || space == Space::kParameter) {
    compute_window(warp, op, lanes, window);
    if (window.aligned && uint64_t{window.highest} + access_bytes(op) <= window_bytes(run, space))
      return std::nullopt;
  } else if (space != Space::kLocal && resolve_in_one_allocation(run, warp, op, lanes)) {
    return std::nullopt;
  }
  return resolve_each_lane(run, warp, op, lanes);
}

bool WarpAccess::resolve_in_one_allocation(const KernelRun& run, const Warp& warp, const ptx::Op& op,
                                           LaneMask lanes) {
  if (!op.src[0].wide) return false;
  const unsigned bytes = access_bytes(op);
  pattern =
      compute_addresses(warp.frame.lanes<uint64_t>(op.src[0]),
                        static_cast<uint64_t>(int64_t{op.memory.offset}), lanes, bytes, addresses.data());
  Address lowest = addresses[std::countr_zero(lanes)];
  Address highest = addresses[std::bit_width(lanes) - 1];
  Address any_bits = lowest;
  if (pattern == AddressPattern::kScattered) {
    for (const unsigned lane : SetBits(lanes)) {
      lowest = std::min(lowest, addresses[lane]);
      highest = std::max(highest, addresses[lane]);
      any_bits |= addresses[lane];
    }
  }
  allocation = run.memory.find(lowest);
  if (allocation == nullptr || highest > allocation->end() - bytes || (any_bits & (bytes - 1)) != 0)
    return false;
  global_lanes = lanes;
  return true;
}

std::optional<Fault> WarpAccess::resolve_each_lane(KernelRun& run, const Warp& warp, const ptx::Op& op,
                                                   LaneMask lanes) {
  pattern = AddressPattern::kScattered;
  allocation = nullptr;
  ptx::Row offsets{};
  LaneMask window_lanes = 0;
  LaneMask stray_lanes = 0, padding_lanes = 0;
  std::optional<uint32_t> marker;
  for (const unsigned lane : SetBits(lanes)) {
    const Location at = locate(warp, op, lane);
    if (std::optional<Fault> fault = check(run, op, at, lane)) {
      if (!is_window(at.space) && run.stray_loads.reads_padding(run, warp, at.address)) {
        padding_lanes |= 1U << lane;
        continue;
      }
      marker = is_window(at.space) ? std::nullopt : run.stray_loads.defer(run, warp, at.address, *fault);
      if (!marker) return fault;
      stray_lanes |= 1U << lane;
    } else if (at.space == Space::kLocal) {
      // The lanes' words are interleaved, so that a warp's accesses to one variable coalesce.
      const uint64_t word = at.address / kWordBytes * run.warp_width + lane;
      addresses[lane] = warp.local_memory + word * kWordBytes + at.address % kWordBytes;
      for (unsigned later = 1; later < access_bytes(op) / kWordBytes; ++later) {
        later_words[later - 1][lane] = addresses[lane] + later * kWordBytes * run.warp_width;
        split_lanes |= 1U << lane;
      }
      local_lanes |= 1U << lane;
    } else if (is_window(at.space)) {
      offsets.lanes[lane] = static_cast<uint32_t>(at.address);
      window_lanes |= 1U << lane;
    } else {
      addresses[lane] = at.address;
      global_lanes |= 1U << lane;
    }
  }
  for (const ptx::Operand result : op.dst) {
    if (padding_lanes != 0 && result.kind == ptx::Operand::Kind::kRegister)
      write_register(warp.frame, result, padding_lanes, [](unsigned) { return 0U; });
  }
  if (marker) write_register(warp.frame, op.dst[0], stray_lanes, [&](unsigned) { return *marker; });
  if (window_lanes != 0) compute_offsets(offsets.lanes.data(), 0, window_lanes, access_bytes(op), window);
  return std::nullopt;
}

}  // namespace heddle::model
