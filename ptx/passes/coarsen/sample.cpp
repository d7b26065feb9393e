#include "ptx/passes/coarsen/sample.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "ptx/analysis/effects.h"
#include "ptx/passes/coarsen/sample_arithmetic.h"

namespace heddle::ptx::coarsen {
namespace {

using analysis::BlockId;
using analysis::BlockSet;
using Kind = SampleValue::Kind;

constexpr size_t kMaxSteps = 200'000;

/// `second` in those threads, and `first` in the others.
SampleRegister blend(const SampleRegister& first, const SampleRegister& second,
                     const SampleThreads& threads) {
  if (!first || !second || first == second) return first ? first : second;
  SampleValue value =
      first->kind != Kind::kKnown || (second->kind == Kind::kKnown && second->array <= first->array)
          ? *first
          : *second;
  for (size_t i = 0; value.kind == Kind::kKnown && i < value.threads.size(); ++i)
    value.threads[i] = (threads[i] ? second : first)->threads[i];
  return std::make_shared<const SampleValue>(std::move(value));
}

class Sampler {
 public:
  Sampler(const analysis::Structure& structure, const ir::Module& module, bool keeps_last,
          const std::function<void(const SampleAccess&)>& visit)
      : structure_(structure),
        arithmetic_(structure, module),
        keeps_last_(keeps_last),
        visit_(visit),
        arrivals_(structure.graph.size()) {}

  SampleRun run() {
    auto loops = structure_.loops();
    if (!loops) return {.is_complete = false};
    loops_ = std::move(*loops);
    arrive(0, arithmetic_.all_threads());
    run_blocks(BlockSet(structure_.graph.size(), true), analysis::kNoBlock, false);
    return outcome_;
  }

 private:
  /// The threads that wait at a block, and the registers that are live there.
  struct Arrival {
    SampleThreads threads;
    std::vector<SampleRegister> values;
  };

  /// Once, and each inner loop twice.
  void run_blocks(const BlockSet& blocks, BlockId header, bool is_last) {
    for (const BlockId block : structure_.dominators.blocks()) {
      if (!blocks[block] || !arrivals_[block] || !outcome_.is_complete) continue;
      const auto loop = loops_.find(block);
      if (block == header || loop == loops_.end()) {
        run_block(block, is_last ? &blocks : nullptr);
        continue;
      }
      run_blocks(loop->second, block, false);
      run_blocks(loop->second, block, true);
      arrivals_[block].reset();
    }
  }

  /// All threads leave `ending_loop` where they can, whatever its condition says.
  void run_block(BlockId block, const BlockSet* ending_loop) {
    const Arrival arrival = *std::exchange(arrivals_[block], std::nullopt);
    const std::vector<analysis::RegisterId>& live = structure_.liveness.live_in[block];
    for (size_t i = 0; i < live.size(); ++i) arithmetic_.registers[live[i]] = arrival.values[i];
    const size_t size = structure_.kernel.blocks[block].instructions.size();
    outcome_.is_complete &= (steps_ += size + 1) <= kMaxSteps;
    for (uint32_t i = 0; i < size; ++i) execute({block, i}, arrival.threads);

    const std::vector<BlockId>& successors = structure_.graph[block].successors;
    const ir::Instruction* branch = structure_.branch(block);
    const std::optional<SampleThreads> taken = branch != nullptr ? where(*branch->guard) : std::nullopt;
    for (size_t i = 0; i < successors.size(); ++i) {
      const bool is_free = !taken || (ending_loop != nullptr && !(*ending_loop)[successors[i]]);
      arrive(successors[i], is_free ? arrival.threads : arrival.threads & (i == 0 ? *taken : ~*taken));
    }
  }

  std::optional<SampleThreads> where(const ir::Operand& predicate) {
    const SampleValue value = arithmetic_.read(predicate);
    outcome_.has_guessed |= value.kind != Kind::kKnown;
    if (value.kind != Kind::kKnown) return std::nullopt;
    SampleThreads threads;
    for (size_t i = 0; i < value.threads.size(); ++i) threads[i] = (value.threads[i] & 1) != 0;
    return threads;
  }

  void arrive(BlockId block, const SampleThreads& threads) {
    Arrival next{threads, {}};
    for (const analysis::RegisterId id : structure_.liveness.live_in[block])
      next.values.push_back(arithmetic_.registers[id]);
    std::optional<Arrival>& earlier = arrivals_[block];
    if (!earlier || earlier->threads.none()) {
      earlier = std::move(next);
    } else if (threads.any()) {
      for (size_t i = 0; i < next.values.size(); ++i)
        earlier->values[i] =
            blend(earlier->values[i], next.values[i], keeps_last_ ? threads : threads & ~earlier->threads);
      earlier->threads |= threads;
    }
  }

  void execute(analysis::Site site, const SampleThreads& threads) {
    const ir::Instruction& instruction = structure_[site];
    if (instruction.ends_block()) return;
    const std::optional<SampleThreads> guard = instruction.guard ? where(*instruction.guard) : std::nullopt;
    if (analysis::may_access_global(instruction)) {
      ir::Operand base = *analysis::address_of(instruction);
      const auto offset = static_cast<int64_t>(std::exchange(base.bits, 0) - SampleArithmetic::kArgument);
      const SampleValue value = arithmetic_.read(base);
      const SampleThreads active = threads & guard.value_or(threads);
      if (value.array != SampleValue::kOnChip)
        visit_({site, value, offset, active.any() ? active : arithmetic_.all_threads(), active.none()});
    }
    std::vector<std::pair<analysis::RegisterId, SampleRegister>> results;
    analysis::for_each_written(instruction, [&](analysis::RegisterId id) {
      results.emplace_back(
          id, std::make_shared<const SampleValue>(arithmetic_.compute(instruction, results.size())));
    });
    for (const auto& [id, value] : results) {
      SampleRegister& place = arithmetic_.registers[id];
      place = instruction.guard ? blend(place, value, guard.value_or(keeps_last_ ? threads : SampleThreads()))
                                : value;
    }
  }

  const analysis::Structure& structure_;
  SampleArithmetic arithmetic_;
  bool keeps_last_;
  const std::function<void(const SampleAccess&)>& visit_;
  std::map<BlockId, BlockSet> loops_;  ///< by header
  std::vector<std::optional<Arrival>> arrivals_;
  SampleRun outcome_;
  size_t steps_ = 0;
};

}  // namespace

SampleRun run_sample(const analysis::Structure& structure, const ir::Module& module, bool keeps_last,
                     const std::function<void(const SampleAccess&)>& visit) {
  return Sampler(structure, module, keeps_last, visit).run();
}

}  // namespace heddle::ptx::coarsen
