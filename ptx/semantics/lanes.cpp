#include "ptx/semantics/lanes.h"

namespace heddle::ptx::semantics {
namespace {

template <typename Lane>
void write_register(Lane* __restrict lanes, const LaneValues& values, LaneMask mask) {
  if (mask == ~LaneMask{0}) {
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) lanes[lane] = static_cast<Lane>(values[lane]);
  } else {
    for_lanes(mask, [&](unsigned lane) { lanes[lane] = static_cast<Lane>(values[lane]); });
  }
}

}  // namespace

void write_lanes(const Frame& frame, Operand destination, const LaneValues& values, LaneMask mask) {
  if (destination.kind == Operand::Kind::kNone) return;
  if (destination.kind == Operand::Kind::kPredicate) {
    LaneMask holds = 0;
    for_lanes(mask, [&](unsigned lane) { holds |= static_cast<LaneMask>(values[lane]) << lane; });
    write_predicate(frame, destination, holds, mask);
  } else if (destination.wide) {
    write_register(frame.lanes<uint64_t>(destination), values, mask);
  } else {
    write_register(frame.lanes<uint32_t>(destination), values, mask);
  }
}

}  // namespace heddle::ptx::semantics
