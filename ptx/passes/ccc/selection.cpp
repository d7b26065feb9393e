#include "ptx/passes/ccc/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "ptx/analysis/effects.h"
#include "ptx/passes/ccc/legality.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx::ccc {
namespace {

constexpr size_t kMaxPaths = 16;
constexpr size_t kMaxDepth = 3;
/// Without marks, a path within one that is collected must hold this much of it.
constexpr double kLeastNestedShare = 0.25;

/// A test of values made from indices in this way parts the grid in one place, not the lanes of every warp.
bool keeps_order(const ir::Instruction& instruction) {
  constexpr std::array kMonotonic{"mov", "cvt", "add", "sub", "neg",  "or",   "mul",
                                  "mad", "shl", "min", "max", "setp", "selp", "bra"};
  const auto has = [&](const char* modifier) { return analysis::has_modifier(instruction, modifier); };
  return has("pred") || (std::ranges::count(kMonotonic, instruction.opcode()) > 0 &&
                         std::ranges::none_of(std::array{"hi", "f32", "f64"}, has));
}

std::vector<BlockId> divergent_entries(const Kernel& kernel) {
  const analysis::Structure& structure = kernel.structure;
  const analysis::Influence scattered(structure, [&](analysis::Site site) {
    return kernel.by_thread.reaches(site) && !keeps_order(structure[site]);
  });
  std::set<BlockId> entries;
  for (BlockId block = 0; block < structure.graph.size(); ++block) {
    if (!scattered.decides(block)) continue;
    const analysis::Fork& fork = structure.fork(block);
    if (kernel.loops.contains(fork.header)) entries.insert(fork.header);
    for (const BlockId side : structure.graph[block].successors) {
      const bool leaves_loop = fork.header != analysis::kNoBlock;
      if (side != fork.region.stop && !leaves_loop && structure.dominators.parent(side) == block)
        entries.insert(side);
    }
  }
  return {entries.begin(), entries.end()};
}

bool contains(const Path& outer, const Path& inner) {
  for (BlockId block = 0; block < inner.blocks.size(); ++block) {
    if (inner.blocks[block] && !outer.blocks[block]) return false;
  }
  return true;
}

std::string obstacle_among(const Decision& decision, const std::vector<const Decision*>& chosen,
                           const Kernel& kernel, const ir::Module& module, bool follows_marks) {
  if (chosen.size() == kMaxPaths) return fmt::format("a kernel collects at most {} paths", kMaxPaths);
  std::vector<Path> paths{decision.path};
  size_t depth = 1;
  for (const Decision* other : chosen) {
    paths.push_back(other->path);
    if (!other->path.blocks[decision.path.entry] && !decision.path.blocks[other->path.entry]) continue;
    if (!contains(other->path, decision.path) && !contains(decision.path, other->path))
      return "it overlaps the path at " + other->place;
    if (++depth > kMaxDepth) return fmt::format("paths nest at most {} deep", kMaxDepth);
    const double share =
        std::min(decision.cost.task / other->cost.task, other->cost.task / decision.cost.task);
    if (!follows_marks && share < kLeastNestedShare)
      return "it is a small part of the path at " + other->place;
  }
  return obstacle_in_scope(kernel, paths, module);
}

}  // namespace

std::vector<Decision> decide(const Kernel& kernel, const ir::Module& module, const Settings& settings,
                             bool arguments_overlap) {
  const ir::Instruction* waiting =
      settings.follows_marks ? nullptr : analysis::find_waiting_loop(kernel.structure);
  std::vector<Decision> decisions;
  for (const BlockId entry : settings.follows_marks ? kernel.marked_blocks() : divergent_entries(kernel)) {
    Decision& decision = decisions.emplace_back(Decision{place_of(kernel.first_of(entry), module)});
    std::string& obstacle = decision.obstacle;
    std::optional<Path> path = find_path(kernel, entry);
    const std::vector<BlockId> joins = possible_joins(kernel, entry);
    if (!joins.empty())
      decision.cost = cost_of(kernel, {entry, joins.back(), kernel.structure.between(entry, joins.back())});
    // A mere stub of what the branch governs would be no use.
    if (path && cost_of(kernel, *path).task < kLeastNestedShare * decision.cost.task && !path->is_recurrent)
      path.reset();
    if (!path) {
      obstacle = joins.empty() ? "it has several ways on, such as out of a loop"
                               : "the same thread uses its result later";
      continue;
    }
    decision.path = std::move(*path);
    decision.cost = cost_of(kernel, decision.path);
    if (!settings.follows_marks) obstacle = lack_of_gain(decision.cost);
    if (obstacle.empty() && waiting != nullptr)
      obstacle = fmt::format("the loop at {} may wait for another thread", place_of(*waiting, module));
    if (obstacle.empty()) obstacle = obstacle_in_scope(kernel, {&decision.path, 1}, module);
    if (obstacle.empty())
      obstacle =
          obstacle_in_memory(kernel, decision.path, module, {settings.follows_marks, arguments_overlap});
  }

  if (settings.takes_costliest_first) {
    std::ranges::stable_sort(decisions, std::greater{}, [](const Decision& each) { return each.cost.task; });
  } else {
    std::ranges::stable_sort(decisions, {},
                             [&](const Decision& each) { return kernel.first_of(each.path.entry).location; });
  }
  std::vector<const Decision*> chosen;
  for (Decision& decision : decisions) {
    if (decision.obstacle.empty())
      decision.obstacle = obstacle_among(decision, chosen, kernel, module, settings.follows_marks);
    if (decision.obstacle.empty()) chosen.push_back(&decision);
  }
  return decisions;
}

}  // namespace heddle::ptx::ccc
