#include "model/system/config_rules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>

#include "model/system/config_schema.h"

namespace heddle::model {
namespace {

struct Relation {
  const char* words;
  bool (*holds)(uint64_t left, uint64_t right);
};

constexpr Relation kAtMost{"at most", [](uint64_t left, uint64_t right) { return left <= right; }};
constexpr Relation kMultipleOf{"a multiple of",
                               [](uint64_t left, uint64_t right) { return left % right == 0; }};

/// Each side is a product of keys and numbers. A flag counts as 0 or 1.
struct Rule {
  using Product = std::vector<std::string>;

  Product left;
  Relation relation;
  Product right;
  const char* reason = "";
};

std::vector<Rule> rules() {
  return {
      {{"sm.max_warps"}, kMultipleOf, {"sm.partitions"}},
      {{"sm.max_warps"}, kAtMost, {"64", "sm.partitions"}},
      {{"sm.register_granularity"}, kMultipleOf, {"sm.warp_width"}},
      {{"sm.max_warp_registers"}, kMultipleOf, {"16", "sm.warp_width"}},
      {{"sm.sfu_takes_alu_work", "sm.partitions"},
       kAtMost,
       {"sm.alu_pipes"},
       ": the pipes are a partition's own"},
      {{"sm.sfu_takes_alu_work", "sm.partitions"},
       kAtMost,
       {"sm.sfu_pipes"},
       ": the pipes are a partition's own"},
      {{"3", "sm.dueling"}, kAtMost, {"gpu.sm_count"}, ": two SMs duel, and the others follow"},
      {{"sm.alu_pipes"}, kAtMost, {"sm.partitions"}},
      {{"sm.sfu_pipes"}, kAtMost, {"sm.partitions"}},
      {{"sm.fp64_pipes"}, kAtMost, {"sm.partitions"}},
      {{"sm.int_pipes"}, kAtMost, {"sm.partitions"}},
      {{"sm.tensor_pipes"}, kAtMost, {"sm.partitions"}},
      {{"sm.instruction_buffer_entries", "sm.instruction_bytes"}, kAtMost, {"memory.line_bytes"}},
      {{"l1.bytes"}, kMultipleOf, {"l1.ways", "memory.line_bytes"}},
      {{"instruction_cache.bytes"}, kMultipleOf, {"instruction_cache.ways", "memory.line_bytes"}},
      {{"constant_cache.bytes"}, kMultipleOf, {"constant_cache.ways", "memory.line_bytes"}},
      {{"l2.bytes"}, kMultipleOf, {"l2.slices", "l2.ways", "memory.line_bytes"}},
      {{"cpu.cache_bytes"}, kMultipleOf, {"cpu.cache_ways", "memory.line_bytes"}},
      {{"llc.bytes"}, kMultipleOf, {"l2.slices", "llc.ways", "memory.line_bytes"}},
      {{"l2.slices"}, kMultipleOf, {"dram.channels"}},
      {{"memory.sector_bytes"}, kAtMost, {"dram.burst_bytes"}},
      {{"dram.bytes_per_cycle"}, kAtMost, {"dram.burst_bytes"}},
      {{"dram.burst_bytes"}, kAtMost, {"memory.line_bytes"}},
      {{"dram.bank_groups"}, kAtMost, {"dram.banks"}},
      {{"memory.line_bytes"}, kAtMost, {"memory.interleave_bytes"}},
      {{"memory.interleave_bytes"}, kAtMost, {"dram.row_bytes"}},
  };
}

std::string spell(const Rule::Product& product) { return fmt::format("{}", fmt::join(product, " * ")); }

uint64_t evaluate(const Rule::Product& product, const ConfigSchema& schema) {
  uint64_t value = 1;
  for (const std::string& factor : product) {
    const ConfigKey* const key = schema.find(factor);
    const std::string text = key != nullptr ? key->text() : factor;
    value *= text == "true" ? 1 : text == "false" ? 0 : std::stoull(text);
  }
  return value;
}

}  // namespace

std::optional<BrokenRule> find_broken_rule(const Config& config) {
  const ConfigSchema schema(config);
  for (const Rule& rule : rules()) {
    const uint64_t left = evaluate(rule.left, schema), right = evaluate(rule.right, schema);
    if (rule.relation.holds(left, right)) continue;
    BrokenRule broken{.message = fmt::format("{} ({}) must be {} {} ({}){}", spell(rule.left), left,
                                             rule.relation.words, spell(rule.right), right, rule.reason),
                      .keys = rule.left};
    broken.keys.insert(broken.keys.end(), rule.right.begin(), rule.right.end());
    return broken;
  }
  return std::nullopt;
}

std::vector<std::string> describe_rules() {
  std::vector<std::string> sentences;
  for (const Rule& rule : rules()) {
    sentences.push_back(fmt::format("`{}` is {} `{}`{}.", spell(rule.left), rule.relation.words,
                                    spell(rule.right), rule.reason));
  }
  return sentences;
}

}  // namespace heddle::model
