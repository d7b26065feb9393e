// Moves a memory instruction's data between registers and memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "model/memory/atomic.h"
#include "model/system/arithmetic.h"
#include "ptx/code/op.h"

namespace heddle::model {

inline unsigned access_bytes(const ptx::Op& op) { return op.memory.element_bytes * op.memory.elements; }

/// Each lane's bytes as they lie in memory, one lane after the other.
using LaneBuffer = std::array<std::byte, size_t{16} * ptx::kMaxLanes>;

/// Whether an operand's register is laid out like a LaneBuffer already.
inline bool is_plain(const ptx::Op& op, ptx::Operand data) {
  return op.memory.elements == 1 && op.memory.element_bytes == (data.wide ? 8 : 4);
}

/// Where a load's bytes should go: into its register if that is plain, or else into `buffer`.
inline std::byte* load_target(const ptx::Op& op, const ptx::Frame& frame, LaneBuffer& buffer) {
  return is_plain(op, op.dst[0]) ? frame.lanes<std::byte>(op.dst[0]) : buffer.data();
}

/// Completes a load whose bytes went to load_target().
void finish_load(const ptx::Op& op, const ptx::Frame& frame, ptx::LaneMask lanes, const LaneBuffer& buffer);

/// A store's bytes: its register if that is plain, or else `buffer`, filled.
const std::byte* store_source(const ptx::Op& op, const ptx::Frame& frame, ptx::LaneMask lanes,
                              LaneBuffer& buffer);

void read_atomic_operands(const ptx::Op& op, const ptx::Frame& frame, AtomicOperation& atomic);
void write_atomic_results(const ptx::Op& op, const ptx::Frame& frame, ptx::LaneMask lanes,
                          const AtomicOperation& atomic);

/// Sets some lanes of a register to value_of(lane).
template <typename Value>
void write_register(const ptx::Frame& frame, ptx::Operand destination, ptx::LaneMask lanes, Value value_of) {
  if (destination.kind == ptx::Operand::Kind::kNone) return;
  if (destination.wide) {
    auto* const row = frame.lanes<uint64_t>(destination);
    for (const unsigned lane : SetBits(lanes)) row[lane] = value_of(lane);
  } else if (lanes == ~ptx::LaneMask{0}) {
    ptx::Row row;
    for (unsigned lane = 0; lane < ptx::kMaxLanes; ++lane)
      row.lanes[lane] = static_cast<uint32_t>(value_of(lane));
    *frame.lanes<ptx::Row>(destination) = row;
  } else {
    auto* const row = frame.lanes<uint32_t>(destination);
    for (const unsigned lane : SetBits(lanes)) row[lane] = static_cast<uint32_t>(value_of(lane));
  }
}

/// Calls `body` with a size of 1, 2, 4, 8 or 16 as a constant, so that copies of it become single moves.
template <typename Body>
[[gnu::always_inline]] inline void with_size(unsigned bytes, Body body) {
  if (bytes == 4) return body(std::integral_constant<size_t, 4>{});
  if (bytes == 8) return body(std::integral_constant<size_t, 8>{});
  if (bytes == 1) return body(std::integral_constant<size_t, 1>{});
  if (bytes == 2) return body(std::integral_constant<size_t, 2>{});
  body(std::integral_constant<size_t, 16>{});
}

/// For each lane, copies `bytes` from from(lane) to to(lane). What those capture by reference is loaded again
/// after each lane.
template <typename To, typename From>
void copy_lanes(ptx::LaneMask lanes, unsigned bytes, To to, From from) {
  with_size(bytes, [=](auto size) {
    for (const unsigned lane : SetBits(lanes)) std::memcpy(to(lane), from(lane), size);
  });
}

/// The same, and says whether that changed any byte.
template <typename To, typename From>
bool update_lanes(ptx::LaneMask lanes, unsigned bytes, To to, From from) {
  bool changed = false;
  with_size(bytes, [&](auto size) {
    for (const unsigned lane : SetBits(lanes)) {
      changed |= std::memcmp(to(lane), from(lane), size) != 0;
      std::memcpy(to(lane), from(lane), size);
    }
  });
  return changed;
}

}  // namespace heddle::model
