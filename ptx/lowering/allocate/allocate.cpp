#include "ptx/lowering/allocate/allocate.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <tuple>

#include "ptx/lowering/allocate/interference.h"
#include "ptx/lowering/allocate/spill.h"

namespace heddle::ptx::lowering {
namespace {

constexpr uint32_t kUnplaced = UINT32_MAX;
constexpr unsigned kRefinements = 6;

/// The registers in the order of their first appearance. Were all as wide and written once, greedy
/// colouring in this order would be optimal.
std::vector<RegisterId> appearance_order(const Code& code, const analysis::FlowGraph& graph) {
  RegisterSet seen(code);
  for (const BlockId block : graph.reverse_postorder()) {
    for (const Instruction& instruction : code.blocks[block]) {
      for_each_register(instruction, [&](Value value) { seen.insert(value.index); });
    }
  }
  return {seen.members().begin(), seen.members().end()};
}

/// Gives each register in turn the lowest aligned place that its neighbours leave free.
Assignment colour(const Code& code, const Interference& interference, const std::vector<RegisterId>& order) {
  Assignment result{std::vector<uint32_t>(code.widths.size(), kUnplaced)};
  const auto size_of = [&](RegisterId id) { return std::max(rows_of(code.widths[id]), 1U); };
  std::vector<RegisterId> barred_for(2 * order.size() + 2, kUnplaced);
  for (const RegisterId id : order) {
    for (const RegisterId other : interference.neighbours[id]) {
      if (result.places[other] != kUnplaced)
        std::fill_n(&barred_for[result.places[other]], size_of(other), id);
    }
    const uint32_t size = size_of(id);
    uint32_t place = 0;
    while (barred_for[place] == id || barred_for[place + size - 1] == id) place += size;
    result.places[id] = place;
    uint32_t& count = code.widths[id] == Width::kPredicate ? result.predicates : result.rows;
    count = std::max(count, place + size);
  }
  return result;
}

/// Sorts by a falling key, and keeps the order of equals.
template <typename Key>
void reorder(std::vector<RegisterId>& order, const Key& key) {
  std::vector<std::tuple<int64_t, size_t, RegisterId>> ranked;
  ranked.reserve(order.size());
  for (const RegisterId id : order) ranked.emplace_back(-int64_t{key(id)}, ranked.size(), id);
  std::ranges::sort(ranked);
  for (size_t i = 0; i < order.size(); ++i) order[i] = std::get<RegisterId>(ranked[i]);
}

/// Pairs leave gaps, so this tries several orders: each puts first the registers that the last one
/// placed highest.
Assignment best_colouring(const Code& code) {
  const LiveRanges ranges(code);
  const Interference interference(code, ranges, std::vector<bool>(code.widths.size(), true));

  std::vector<RegisterId> order = appearance_order(code, ranges.graph);
  Assignment best = colour(code, interference, order);
  reorder(order, [&](RegisterId id) { return rows_of(code.widths[id]); });
  for (unsigned round = 0; round < kRefinements; ++round) {
    Assignment next = colour(code, interference, order);
    reorder(order, [&](RegisterId id) { return next.places[id] / 2 * 4 + rows_of(code.widths[id]); });
    if (next.rows < best.rows) best = std::move(next);
  }
  return best;
}

}  // namespace

Assignment allocate_registers(Code& code, uint32_t max_rows) {
  const auto first_temporary = static_cast<RegisterId>(code.widths.size());
  for (uint32_t target = max_rows, round = 0;; ++round) {
    spill_to_fit(code, target, first_temporary);
    Assignment assignment = best_colouring(code);
    if (assignment.rows <= max_rows) return assignment;
    if (target == 0)
      throw std::runtime_error("it cannot be made to fit in " + std::to_string(max_rows) + " registers");
    target -= std::min(target, 1 + round / 2);
  }
}

}  // namespace heddle::ptx::lowering
