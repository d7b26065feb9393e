#include "ptx/passes/ccc/paths.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "ptx/passes/pass.h"

namespace heddle::ptx::ccc {
namespace {

constexpr const char* kMark = "\"heddle_collect\"";

std::map<BlockId, BlockSet> loops_of(const analysis::Structure& structure) {
  auto loops = structure.loops();
  if (!loops) throw Refusal("it has a loop with several entries");
  return std::move(*loops);
}

}  // namespace

bool is_mark(const ir::Instruction& instruction) {
  return instruction.mnemonic == ".pragma" && instruction.operands[0].text.starts_with(kMark);
}

ir::Instruction mark_like(const ir::Instruction& neighbour) {
  return {".pragma",
          {},
          {{.kind = ir::Operand::Kind::kText, .text = kMark}},
          neighbour.location,
          neighbour.text_line};
}

Kernel::Kernel(ir::Function flat)
    : function(std::move(flat)),
      structure(function),
      by_thread(analysis::thread_influence(structure)),
      loops(loops_of(structure)) {}

std::vector<BlockId> Kernel::marked_blocks() const {
  std::vector<BlockId> marked;
  for (const BlockId block : structure.dominators.blocks()) {
    if (std::ranges::any_of(function.blocks[block].instructions, is_mark)) marked.push_back(block);
  }
  return marked;
}

const ir::Instruction& Kernel::first_of(BlockId block) const {
  const std::vector<BlockId>& before = structure.graph[block].predecessors;
  const ir::Instruction* branch = before.size() == 1 ? structure.branch(before[0]) : nullptr;
  const bool is_marked = std::ranges::any_of(function.blocks[block].instructions, is_mark);
  if (branch != nullptr && branch->location.line != 0 && !is_marked) return *branch;
  const ir::Instruction* first = nullptr;
  for (const BlockId each : structure.graph.reverse_postorder(block)) {
    for (const ir::Instruction& instruction : function.blocks[each].instructions) {
      if (instruction.location.line != 0 || is_mark(instruction)) return instruction;
      if (first == nullptr) first = &instruction;
    }
  }
  return *first;
}

std::vector<BlockId> possible_joins(const Kernel& kernel, BlockId entry) {
  const analysis::Structure& structure = kernel.structure;
  const auto own_loop = kernel.loops.find(entry);
  std::vector<BlockId> joins;
  for (BlockId join = structure.post_dominator(entry); join != analysis::kNoBlock;
       join = structure.post_dominator(join)) {
    const BlockSet blocks = structure.between(entry, join);
    for (BlockId block = 0; block < blocks.size(); ++block) {
      if (blocks[block] && !structure.dominators.dominates(entry, block)) return joins;
      if (blocks[block] && structure.graph[block].synchronizes && !joins.empty()) return joins;
    }
    // A join within one of the path's own loops would lead back into the path.
    const auto is_cut = [&](const auto& loop) { return blocks[loop.first] && loop.second[join]; };
    if ((own_loop == kernel.loops.end() || !own_loop->second[join]) &&
        std::ranges::none_of(kernel.loops, is_cut))
      joins.push_back(join);
  }
  return joins;
}

std::optional<Path> find_path(const Kernel& kernel, BlockId entry) {
  const std::vector<BlockId> joins = possible_joins(kernel, entry);
  for (auto join = joins.rbegin(); join != joins.rend(); ++join) {
    analysis::Region region = kernel.structure.region({&entry, 1}, *join);
    if (std::ranges::any_of(region.crossing,
                            [&](analysis::RegisterId id) { return kernel.structure.is_live_at(*join, id); }))
      continue;
    return Path{entry, *join, std::move(region.blocks), kernel.loops.contains(entry)};
  }
  return std::nullopt;
}

std::vector<BlockId> loops_around(const Kernel& kernel, const Path& path) {
  std::vector<BlockId> headers;
  for (const auto& [header, blocks] : kernel.loops) {
    if (blocks[path.entry] && header != path.entry) headers.push_back(header);
  }
  return headers;
}

Scope scope_of(const Kernel& kernel, std::span<const Path> paths) {
  const analysis::Structure& structure = kernel.structure;
  Scope scope{0, structure.exit(), {}};
  for (BlockId block = 0; block != analysis::kNoBlock; block = structure.post_dominator(block)) {
    if (std::ranges::any_of(kernel.loops, [&](const auto& loop) { return loop.second[block]; }) ||
        std::ranges::any_of(paths, [&](const Path& path) { return path.blocks[block]; }))
      continue;
    const BlockSet ahead = structure.between(block, analysis::kNoBlock);
    const size_t paths_ahead =
        std::ranges::count_if(paths, [&](const Path& path) { return ahead[path.entry]; });
    if (paths_ahead == paths.size()) scope.first = block;
    if (paths_ahead > 0) continue;
    scope.stop = block;
    break;
  }
  scope.blocks = structure.between(structure.graph[scope.first].successors, scope.stop);
  return scope;
}

}  // namespace heddle::ptx::ccc
