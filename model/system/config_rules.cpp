#include "model/system/config_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "model/system/config_schema.h"
#include "model/system/wording.h"
#include "ptx/semantics/semantics.h"

namespace heddle::model {
namespace {

struct Relation {
  const char* words;
  bool (*holds)(uint64_t left, uint64_t right);
};

constexpr Relation kAtMost{"at most", [](uint64_t left, uint64_t right) { return left <= right; }};
constexpr Relation kMultipleOf{"a multiple of",
                               [](uint64_t left, uint64_t right) { return left % right == 0; }};

/// Each side is a product of keys and numbers.
struct Rule {
  using Product = std::vector<std::string>;

  Product left;
  Relation relation;
  Product right;
};

std::vector<Rule> rules() {
  return {
      {{"sm.max_warps"}, kMultipleOf, {"sm.partitions"}},
      {{"sm.max_warps"}, kAtMost, {"64", "sm.partitions"}},
      {{"sm.register_granularity"}, kMultipleOf, {"sm.warp_width"}},
      {{"sm.alu_pipes"}, kAtMost, {"sm.partitions"}},
      {{"sm.sfu_pipes"}, kAtMost, {"sm.partitions"}},
      {{"sm.fp64_pipes"}, kAtMost, {"sm.partitions"}},
      {{"sm.instruction_buffer_entries", "sm.instruction_bytes"}, kAtMost, {"memory.line_bytes"}},
      {{"l1.bytes"}, kMultipleOf, {"l1.ways", "memory.line_bytes"}},
      {{"instruction_cache.bytes"}, kMultipleOf, {"instruction_cache.ways", "memory.line_bytes"}},
      {{"constant_cache.bytes"}, kMultipleOf, {"constant_cache.ways", "memory.line_bytes"}},
      {{"l2.bytes"}, kMultipleOf, {"l2.slices", "l2.ways", "memory.line_bytes"}},
      {{"l2.slices"}, kMultipleOf, {"dram.channels"}},
      {{"memory.sector_bytes"}, kAtMost, {"dram.burst_bytes"}},
      {{"dram.bytes_per_cycle"}, kAtMost, {"dram.burst_bytes"}},
      {{"dram.burst_bytes"}, kAtMost, {"memory.line_bytes"}},
      {{"dram.bank_groups"}, kAtMost, {"dram.banks"}},
      {{"memory.line_bytes"}, kAtMost, {"memory.interleave_bytes"}},
      {{"memory.interleave_bytes"}, kAtMost, {"dram.row_bytes"}},
  };
}

struct Side {
  uint64_t value = 1;
  std::string text;
};

/// Also notes the keys among the factors.
Side evaluate(const Rule::Product& product, const ConfigSchema& schema, std::vector<std::string>& keys) {
  Side side;
  for (const std::string& factor : product) {
    const ConfigKey* const key = schema.find(factor);
    if (key != nullptr) keys.push_back(factor);
    side.value *= std::stoull(key != nullptr ? key->text() : factor);
    side.text += (side.text.empty() ? "" : " * ") + factor;
  }
  side.text += fmt::format(" ({})", side.value);
  return side;
}

std::optional<BrokenRule> check_host(const std::string& vector_target) {
  if (vector_target == "auto") return std::nullopt;
  const std::vector<std::string> targets = ptx::vector_targets();
  if (std::ranges::count(targets, vector_target) > 0) return std::nullopt;
  return BrokenRule{.message = fmt::format("simulator.vector_target is {}, but this host runs only {}",
                                           vector_target, one_of(targets)),
                    .keys = {"simulator.vector_target"}};
}

}  // namespace

std::optional<BrokenRule> find_broken_rule(const Config& config) {
  const ConfigSchema schema(config);
  for (const Rule& rule : rules()) {
    std::vector<std::string> keys;
    const Side left = evaluate(rule.left, schema, keys);
    const Side right = evaluate(rule.right, schema, keys);
    if (!rule.relation.holds(left.value, right.value)) {
      return BrokenRule{
          .message = fmt::format("{} must be {} {}", left.text, rule.relation.words, right.text),
          .keys = std::move(keys)};
    }
  }
  return check_host(config.simulator.vector_target);
}

}  // namespace heddle::model
