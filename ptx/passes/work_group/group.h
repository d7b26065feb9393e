// What the lowerings have in common: a work-item's place in its group, and the steps within one warp.
#pragma once

#include <array>

#include "ptx/code/program.h"
#include "ptx/code/target.h"
#include "ptx/passes/builder.h"
#include "ptx/passes/work_group/call.h"

namespace heddle::ptx::work_group {

/// Only a group's last warp can lack lanes, and it lacks the upper ones.
class Group {
 public:
  /// Emits what finds a work-item's place, at the kernel's start.
  Group(Builder& output, const Dim3& block, const Target& target);

  /// Shared memory of the kernel's own. Returns its address.
  ir::Operand reserve(uint32_t bytes) const;
  /// The address of a slot, which has the size of the call's type.
  ir::Operand slot(const Call& call, const ir::Operand& base, const ir::Operand& index) const;
  void store(const Call& call, const ir::Operand& place, const ir::Operand& value,
             const ir::Operand& guard) const;
  ir::Operand load(const Call& call, const ir::Operand& place, uint32_t offset = 0) const;
  /// These two fault unless the whole group comes. The second is for a group of one warp.
  void barrier() const { builder.emit("bar.sync.whole", {integer(0)}); }
  void warp_barrier() const { builder.emit("bar.warp.sync.whole", {integer(-1)}); }

  /// The linear id that a broadcast names.
  ir::Operand source_item(const Call& call) const;
  ir::Operand copy(const Call& call, const ir::Operand& value) const;
  ir::Operand from_lane(const Call& call, const ir::Operand& value, const ir::Operand& source) const;
  /// Gives each lane the combination of its own value and all below it; for a vote, the warp's verdict.
  ir::Operand scan_lanes(const Call& call) const;
  /// The same, with one step for each lane in place of a tree.
  ir::Operand scan_lanes_serially(const Call& call) const;
  /// That for any value, and only so many lanes.
  ir::Operand accumulate(const Call& call, const ir::Operand& value, uint32_t lanes) const;
  /// Combines the values of each aligned set of `lanes` lanes, which is a power of two.
  ir::Operand reduce_lanes(const Call& call, ir::Operand value, uint32_t lanes) const;
  /// What a scan gives a lane, from its inclusive result, if there were no other warps.
  ir::Operand lane_result(const Call& call, const ir::Operand& inclusive) const;
  /// A whole call, among the lanes of each warp.
  ir::Operand within_warp(const Call& call) const;

  Builder& builder;
  const Dim3 shape;
  const uint32_t size;
  const uint32_t width;  ///< the lanes of its widest warp
  const uint32_t warps;
  const uint32_t last_width;
  const bool has_scalar_operations;
  std::array<ir::Operand, 3> id;
  ir::Operand item;  ///< the linear id
  ir::Operand lane;
  ir::Operand warp;
  ir::Operand last_lane;  ///< of its warp
  ir::Operand is_last_lane;

 private:
  struct Shuffled {
    ir::Operand value;
    ir::Operand in_range;
  };

  Shuffled shuffle(const Call& call, const std::string& mode, const ir::Operand& value,
                   const ir::Operand& lanes) const;
  ir::Operand vote(const Call& call) const;
};

}  // namespace heddle::ptx::work_group
