#include "ptx/lowering/allocate/spill.h"

#include <algorithm>
#include <map>

#include "ptx/analysis/loops.h"
#include "ptx/lowering/live_ranges.h"

namespace heddle::ptx::lowering {
namespace {

/// For each register: the accesses that spilling it would add, for each row and instruction that this would
/// free.
std::vector<double> spill_prices(const Code& code, const LiveRanges& ranges) {
  const std::vector<uint32_t> depths = analysis::loop_depths(ranges.graph);
  std::vector<double> prices(code.widths.size());
  std::vector<double> extents(code.widths.size(), 1);
  ranges.walk([&](BlockId block, const Instruction& instruction, const RegisterSet& occupied) {
    const auto frequency = static_cast<double>(analysis::estimated_frequency(depths[block]));
    for_each_register(instruction, [&](Value value) { prices[value.index] += frequency; });
    for (const RegisterId id : occupied.members()) extents[id] += rows_of(code.widths[id]);
  });
  for (RegisterId id = 0; id < prices.size(); ++id) prices[id] /= extents[id];
  return prices;
}

bool names(const Instruction& instruction, RegisterId id) {
  bool found = false;
  for_each_register(instruction, [&](Value value) { found |= value.index == id; });
  return found;
}

std::vector<bool> choose_victims(const Code& code, uint32_t max_rows, RegisterId first_temporary) {
  const LiveRanges ranges(code);
  std::vector<double> prices;
  std::vector<bool> spilled(code.widths.size());
  std::vector<RegisterId> candidates;
  ranges.walk([&](BlockId /*block*/, const Instruction& instruction, const RegisterSet& occupied) {
    if (occupied.rows() <= max_rows) return;
    if (prices.empty()) prices = spill_prices(code, ranges);
    uint32_t rows = occupied.rows();
    candidates.clear();
    for (const RegisterId id : occupied.members()) {
      if (id >= first_temporary || code.widths[id] == Width::kPredicate || names(instruction, id)) continue;
      if (spilled[id]) {
        rows -= rows_of(code.widths[id]);
      } else {
        candidates.push_back(id);
      }
    }
    if (rows <= max_rows) return;
    std::ranges::sort(candidates, {}, [&](RegisterId id) { return std::pair(prices[id], id); });
    for (auto victim = candidates.begin(); rows > max_rows && victim != candidates.end(); ++victim) {
      spilled[*victim] = true;
      rows -= rows_of(code.widths[*victim]);
    }
  });
  return spilled;
}

class Rewriter {
 public:
  Rewriter(Code& code, const std::vector<bool>& spilled) : code_(code), homes_(spilled.size()) {
    const uint32_t bytes_before = code.program.local_bytes;
    for (const Width width : {Width::kWide, Width::kNarrow}) {  // this order needs no padding
      const uint32_t bytes = 4 * rows_of(width);
      for (RegisterId id = 0; id < spilled.size(); ++id) {
        if (spilled[id] && code.widths[id] == width) homes_[id] = code.reserve_local(bytes, bytes);
      }
    }
    code.program.spill_bytes += code.program.local_bytes - bytes_before;
  }

  void rewrite(Block& block) {
    Block rewritten;
    for (const Instruction& instruction : block) append(instruction, rewritten);
    block = std::move(rewritten);
  }

 private:
  void append(Instruction instruction, Block& block) {
    std::map<RegisterId, Value> temporaries;
    const auto load = [&](Value value) {
      if (!homes_[value.index] || temporaries.contains(value.index)) return;
      const Value temporary = temporaries[value.index] = code_.new_register(code_.width(value));
      block.push_back(access(OpKind::kLoad, value.index, temporary, instruction.origin));
    };
    for_each_read(instruction, load);
    if (writes_spilled(instruction)) instruction.discards_old_results = false;
    if (instruction.writes_partly()) for_each_write(instruction, load);  // other lanes keep the old value

    Block stores;
    for_each_write(instruction, [&](Value value) {
      if (!homes_[value.index]) return;
      if (!temporaries.contains(value.index))
        temporaries[value.index] = code_.new_register(code_.width(value));
      stores.push_back(access(OpKind::kStore, value.index, temporaries[value.index], instruction.origin));
    });
    for_each_register(instruction, [&](Value& value) {
      if (temporaries.contains(value.index)) value = temporaries[value.index];
    });
    block.push_back(instruction);
    block.insert(block.end(), stores.begin(), stores.end());
  }

  bool writes_spilled(const Instruction& instruction) const {
    return std::ranges::any_of(instruction.dst,
                               [&](Value value) { return value.is_register() && homes_[value.index]; });
  }

  Instruction access(OpKind kind, RegisterId spilled, Value temporary, Origin origin) {
    const uint32_t bytes = 4 * rows_of(code_.width(temporary));
    Instruction instruction = local_access(kind, code_.literal(0, Width::kNarrow), bytes, temporary);
    instruction.op.memory.offset = static_cast<int32_t>(*homes_[spilled]);
    instruction.origin = origin;
    return instruction;
  }

  Code& code_;
  std::vector<std::optional<uint32_t>> homes_;  ///< the local address of each spilled register
};

}  // namespace

void spill_to_fit(Code& code, uint32_t max_rows, RegisterId first_temporary) {
  const std::vector<bool> spilled = choose_victims(code, max_rows, first_temporary);
  if (std::ranges::count(spilled, true) == 0) return;
  Rewriter rewriter(code, spilled);
  for (Block& block : code.blocks) rewriter.rewrite(block);
}

}  // namespace heddle::ptx::lowering
