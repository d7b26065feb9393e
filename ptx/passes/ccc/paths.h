// The code that is put off, and the part of the kernel within which it waits.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "ptx/analysis/influence.h"
#include "ptx/analysis/structure.h"

namespace heddle::ptx::ccc {

using analysis::BlockId;
using analysis::BlockSet;

/// What HEDDLE_COLLECT leaves in PTX. The pass keeps it first in the block where a path starts.
bool is_mark(const ir::Instruction& instruction);
ir::Instruction mark_like(const ir::Instruction& neighbour);

/// A flattened kernel with what the pass needs to know of it.
struct Kernel {
  /// Throws Refusal if a loop has several entries.
  explicit Kernel(ir::Function flat);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;

  std::vector<BlockId> marked_blocks() const;
  /// One whose line stands for the block: its mark, the one branch that leads there, or else the first with a
  /// known line from there on.
  const ir::Instruction& first_of(BlockId block) const;

  const ir::Function function;
  const analysis::Structure structure;
  const analysis::Influence by_thread;
  const std::map<BlockId, BlockSet> loops;
};

/// Code with one way in and one way on, which leaves no value in a register. The thread can therefore skip
/// it, and let any lane run it later.
struct Path {
  BlockId entry = 0;
  BlockId join = 0;
  BlockSet blocks;
  /// It starts with a loop. Each iteration is then a task, which may leave a successor.
  bool is_recurrent = false;
};

/// The places where a path from `entry` could join the rest of the kernel, nearest first.
std::vector<BlockId> possible_joins(const Kernel& kernel, BlockId entry);

/// The longest from there. Nothing if each would leave a value that the thread needs.
std::optional<Path> find_path(const Kernel& kernel, BlockId entry);

/// The headers of the loops around it.
std::vector<BlockId> loops_around(const Kernel& kernel, const Path& path);

/// Every thread passes `first` and `stop` just once, and the paths lie between them. The stacks are drained
/// before `stop`.
struct Scope {
  BlockId first = 0;
  BlockId stop = 0;
  BlockSet blocks;  ///< between the two
};

Scope scope_of(const Kernel& kernel, std::span<const Path> paths);

}  // namespace heddle::ptx::ccc
