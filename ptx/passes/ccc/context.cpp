#include "ptx/passes/ccc/context.h"

#include <algorithm>
#include <array>
#include <set>

#include "ptx/analysis/effects.h"
#include "ptx/passes/builder.h"
#include "ptx/passes/edits.h"

namespace heddle::ptx::ccc {
namespace {

using analysis::Effect;
using analysis::RegisterId;
using analysis::Site;

constexpr size_t kMaxEarlyLoads = 4;
constexpr size_t kMaxRecomputed = 6;  ///< instructions for one register

/// Whether it does no harm, and takes little time, to run it in another place.
bool is_cheap(const ir::Instruction& instruction, const ir::Function& kernel) {
  constexpr std::array kCheap{"mov", "cvt", "cvta", "add", "sub", "mul", "mad",  "shl",
                              "shr", "and", "or",   "xor", "not", "neg", "setp", "selp"};
  if (instruction.guard || !instruction.has_result() || analysis::writes_carry(instruction)) return false;
  if (analysis::reads_special(instruction, "%tid") || analysis::reads_special(instruction, "%lane"))
    return false;
  // Floating-point sums and products might fuse differently there.
  const bool is_float =
      analysis::has_modifier(instruction, "f32") || analysis::has_modifier(instruction, "f64");
  return analysis::is_parameter(analysis::address_of(instruction), kernel) ||
         (std::ranges::count(kCheap, instruction.opcode()) > 0 &&
          (!is_float || instruction.opcode() == "mov"));
}

/// How to get a register's value at the path's entry from others.
struct Recipe {
  std::vector<Site> steps;
  std::set<RegisterId> inputs;  ///< that must be in the context
};

class Recomputer {
 public:
  Recomputer(const Kernel& kernel, const Path& path, const Scope& scope)
      : kernel_(kernel), structure_(kernel.structure), path_(path), scope_(scope) {
    for (const RegisterId id : context_of(kernel, path, scope)) context_.insert(id);
  }

  ir::Function run(bool compresses) {
    changed_ = kernel_.function;
    for (const RegisterId id : std::set(context_)) take(id, best_recipe(id, false));
    // Later registers are mostly made from earlier ones.
    const std::vector<RegisterId> left(context_.rbegin(), context_.rend());
    for (const RegisterId id : left) take(id, compresses ? best_recipe(id, true) : std::nullopt);
    for (BlockId block = 0; block < path_.blocks.size(); ++block) {
      if (!path_.blocks[block]) continue;
      for (ir::Instruction& instruction : changed_.blocks[block].instructions)
        rename_registers(instruction, names_);
    }
    std::vector<ir::Instruction>& entry = changed_.blocks[path_.entry].instructions;
    entry.insert(entry.begin() + 1, prologue_.begin(), prologue_.end());
    return std::move(changed_);
  }

 private:
  uint32_t words(RegisterId id) const { return words_of(kernel_.function.registers[id]); }

  uint32_t added_words(const Recipe& recipe) const {
    uint32_t added = 0;
    for (const RegisterId input : recipe.inputs) added += context_.contains(input) ? 0 : words(input);
    return added;
  }

  /// Whether the register, as that instruction reads it, is what the path starts with.
  bool is_unchanged(RegisterId id, Site reader) const {
    BlockSet way = structure_.between(structure_.graph[reader.block].successors, reader.block);
    way = structure_.leading_to(path_.entry, way);
    return std::ranges::none_of(structure_.writers[id], [&](Site writer) {
      return way[writer.block] || (writer.block == reader.block && writer.index >= reader.index);
    });
  }

  /// Adds the steps that give the register, going back at most `depth` instructions.
  bool add_steps(RegisterId id, unsigned depth, bool may_use_context, Recipe& recipe) const {
    const std::vector<Site>& writers = structure_.writers[id];
    if (depth == 0 || writers.size() != 1 || path_.blocks[writers[0].block] ||
        !is_cheap(structure_[writers[0]], kernel_.function) ||
        !structure_.dominators.dominates(writers[0].block, path_.entry))
      return false;
    if (std::ranges::count(recipe.steps, writers[0]) > 0) return true;
    bool is_possible = true;
    analysis::for_each_read(structure_[writers[0]], [&](RegisterId source) {
      if (!is_possible || (is_settled(source, kernel_, scope_) && is_unchanged(source, writers[0]))) return;
      const bool is_usable = may_use_context && !names_.contains(source) && is_unchanged(source, writers[0]);
      if (Recipe deeper = recipe; !(is_usable && context_.contains(source)) &&
                                  add_steps(source, depth - 1, may_use_context, deeper) &&
                                  added_words(deeper) < added_words(recipe) + words(source)) {
        recipe = std::move(deeper);
        return;
      }
      is_possible = is_usable;
      recipe.inputs.insert(source);
    });
    recipe.steps.push_back(writers[0]);
    return is_possible && recipe.steps.size() <= kMaxRecomputed;
  }

  std::optional<Recipe> best_recipe(RegisterId id, bool may_use_context) const {
    Recipe recipe;
    if (needed_.contains(id) || !add_steps(id, kMaxRecomputed, may_use_context, recipe)) return std::nullopt;
    return added_words(recipe) < words(id) ? std::optional(recipe) : std::nullopt;
  }

  void take(RegisterId id, const std::optional<Recipe>& recipe) {
    if (!recipe) return;
    context_.erase(id);
    context_.insert(recipe->inputs.begin(), recipe->inputs.end());
    needed_.insert(recipe->inputs.begin(), recipe->inputs.end());
    RegisterNames own;
    for (const Site site : recipe->steps) {
      analysis::for_each_written(structure_[site], [&](RegisterId result) {
        own[result] = Builder(changed_).add_register(changed_.registers[result]).index;
      });
      rename_registers(prologue_.emplace_back(structure_[site]), own);
    }
    names_[id] = own.at(id);
  }

  const Kernel& kernel_;
  const analysis::Structure& structure_;
  const Path& path_;
  const Scope& scope_;
  std::set<RegisterId> context_;
  std::set<RegisterId> needed_;  ///< by a recipe, so they stay
  RegisterNames names_;
  std::vector<ir::Instruction> prologue_;
  ir::Function changed_;
};

}  // namespace

bool is_settled(RegisterId id, const Kernel& kernel, const Scope& scope) {
  return !kernel.by_thread.reaches(id) &&
         std::ranges::none_of(kernel.structure.writers[id],
                              [&](Site writer) { return scope.blocks[writer.block]; });
}

std::vector<RegisterId> context_of(const Kernel& kernel, const Path& path, const Scope& scope) {
  std::vector<RegisterId> context = kernel.structure.liveness.live_in[path.entry];
  std::erase_if(context, [&](RegisterId id) {
    return is_settled(id, kernel, scope) ||
           std::ranges::none_of(kernel.structure.readers[id],
                                [&](Site reader) { return path.blocks[reader.block]; });
  });
  return context;
}

ir::Function with_early_loads(const Kernel& kernel, const Path& path) {
  const analysis::Structure& structure = kernel.structure;
  const std::vector<ir::Instruction>& body = kernel.function.blocks[path.entry].instructions;
  if (path.is_recurrent) return kernel.function;
  const analysis::Influence loaded(structure, [&](Site site) {
    return kernel.by_thread.reaches(site) && analysis::address_of(structure[site]) != nullptr;
  });

  // An instruction can move if all in the block that it depends on can.
  std::vector<bool> can_move(body.size()), moves(body.size());
  size_t loads = 0;
  for (uint32_t i = 1; i < body.size() && loads < kMaxEarlyLoads; ++i) {
    const Effect effect = analysis::effect_of(body[i]);
    if (effect != Effect::kNone && effect != Effect::kLoad) break;
    bool is_free = true, is_scattered = false;
    const auto is_earlier = [&](Site site) { return site.block == path.entry && site.index < i; };
    analysis::for_each_written(body[i], [&](RegisterId id) {
      is_free &= std::ranges::none_of(structure.writers[id], is_earlier) &&
                 std::ranges::none_of(structure.readers[id], is_earlier);
    });
    analysis::for_each_read(body[i], [&](RegisterId id) {
      is_scattered |= loaded.reaches(id);
      for (const Site writer : structure.writers[id])
        is_free &= !is_earlier(writer) || can_move[writer.index];
    });
    moves[i] = is_free && effect == Effect::kLoad && analysis::may_access_global(body[i]) && !body[i].guard &&
               !is_scattered && kernel.by_thread.reaches({path.entry, i});
    can_move[i] = moves[i] || (is_free && is_cheap(body[i], kernel.function));
    loads += moves[i] ? 1 : 0;
  }
  if (loads == 0) return kernel.function;
  for (uint32_t i = body.size(); i-- > 0;) {
    if (!moves[i]) continue;
    analysis::for_each_read(body[i], [&](RegisterId id) {
      for (const Site writer : structure.writers[id]) {
        if (writer.block == path.entry && writer.index < i) moves[writer.index] = true;
      }
    });
  }
  ir::Function changed = kernel.function;
  std::vector<ir::Instruction>& reordered = changed.blocks[path.entry].instructions;
  reordered.clear();
  for (const bool is_early : {true, false}) {
    for (size_t i = 0; i < body.size(); ++i) {
      if (moves[i] == is_early) reordered.push_back(body[i]);
    }
  }
  split_block(changed, {path.entry, static_cast<uint32_t>(std::ranges::count(moves, true))});
  return changed;
}

ir::Function with_recomputation(const Kernel& kernel, const Path& path, const Scope& scope, bool compresses) {
  return Recomputer(kernel, path, scope).run(compresses);
}

}  // namespace heddle::ptx::ccc
