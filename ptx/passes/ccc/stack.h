// A warp's stack of tasks in shared memory, and the code that pushes and pops them.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/passes/builder.h"

namespace heddle::ptx::ccc {

/// What the stacks of a kernel have in common. Word w of slot s lies at [w][warp][s], so lanes with
/// consecutive ranks use consecutive banks. A push leaves fewer tasks than the warp has lanes, so that many
/// slots suffice.
struct Team {
  /// Emits what computes the registers.
  Team(Builder& builder, const Dim3& block, uint32_t warp_width, uint32_t words, uint32_t stacks);

  /// Moves a thread's number around the block, or back, by a count of warps that differs between blocks. If
  /// the same warp of each block drained its stack, one of an SM's schedulers would have all the work.
  ir::Operand turned(const ir::Operand& thread, bool is_back, Builder& builder) const;

  uint32_t turning_warps;  ///< all of the block's, or 1 if the last is partial
  uint32_t width;
  uint32_t word_bytes;  ///< from one word of a slot to the next
  ir::Operand lane;
  ir::Operand lanes_below;
  ir::Operand size;    ///< the lanes that the warp has
  ir::Operand first;   ///< the number of its first thread
  ir::Operand base;    ///< of its first slot
  ir::Operand memory;  ///< the variable: the slots, and then a count for each stack
  uint32_t counts;     ///< their offset
};

/// Whether `predicate` holds in any lane. All lanes must come here.
ir::Operand in_any_lane(const ir::Operand& predicate, Builder& builder);

class Stack {
 public:
  using Registers = std::vector<ir::Operand>;

  /// Emits what empties it.
  Stack(const Team& team, uint32_t number, uint32_t first_word, uint32_t words, const ir::Function& kernel,
        Builder& builder);

  /// Counts the lanes that have a task. If they and the stack together have fewer than `enough`, they push
  /// `context` and all jump to `done`.
  void push_unless(const ir::Operand& enough, const ir::Operand& has_task, const Registers& context,
                   Builder::Label done);

  /// After that: lanes without a task pop one into `context`, while there are any. Returns whether a lane has
  /// one now.
  ir::Operand fill(const ir::Operand& has_task, const Registers& context);

  /// Moves the tasks that the block's warps have left into as few of their stacks as can hold them, so that
  /// only one warp drains a part of a stack. All threads of the block must come here, once.
  void pool();

 private:
  void store(const ir::Operand& value, const ir::Operand& slot, uint32_t& word, const ir::Operand& guard);
  void load(const ir::Operand& value, const ir::Operand& slot, uint32_t& word, const ir::Operand& guard);
  ir::Operand at(const ir::Operand& slot, uint32_t word) const {
    return address(slot, uint64_t{word} * team_.word_bytes);
  }

  const Team& team_;
  ir::Operand count_;  ///< its address
  uint32_t first_word_;
  uint32_t words_;
  const ir::Function& kernel_;
  Builder& builder_;
  ir::Operand depth_;
  ir::Operand tasks_;  ///< with the lanes' own
  ir::Operand rank_;   ///< the lanes below that have one
};

}  // namespace heddle::ptx::ccc
