#include "ptx/passes/coarsen/reuse.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "ptx/analysis/effects.h"
#include "ptx/passes/coarsen/sample.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx::coarsen {
namespace {

constexpr unsigned kLineBits = 5;  ///< the paper's 32 bytes, which are a sector on NVIDIA's GPUs

/// The lines touched so far. Code that the sample did not reach is compared only with other such code.
using History = std::set<std::tuple<bool, uint32_t, int64_t>>;

Reuse judge(const SampleAccess& access, const ir::Instruction& instruction, History& history) {
  const SampleValue& base = access.base;
  if (base.kind != SampleValue::Kind::kKnown)
    return base.kind == SampleValue::Kind::kLoaded ? Reuse::kLoadedIndex : Reuse::kUnknownIndex;

  std::map<int64_t, size_t> warps;    // by line
  std::map<size_t, uint64_t> starts;  // by warp: where its first lane would be if all were consecutive
  bool is_shared = false;
  bool is_coalesced = true;
  for (size_t thread = 0; thread < base.threads.size(); ++thread) {
    if (!access.threads[thread]) continue;
    const uint64_t place = base.threads[thread] + access.offset;
    const size_t warp = thread / kSampleWarp;
    is_shared |= warps.try_emplace(static_cast<int64_t>(place) >> kLineBits, warp).first->second != warp;
    const uint64_t start = place - thread % kSampleWarp * analysis::access_bytes(instruction);
    is_coalesced &= starts.try_emplace(warp, start).first->second == start;
  }
  if (warps.size() == 1) return Reuse::kUniform;
  bool is_repeated = false;
  for (const auto& [line, warp] : warps)
    is_repeated |= !history.emplace(access.is_supposed, base.array, line).second;
  if (is_coalesced && analysis::effect_of(instruction) != analysis::Effect::kLoad)
    return Reuse::kCoalescedStore;
  return is_repeated ? Reuse::kOfEarlierAccess : is_shared ? Reuse::kBetweenWarps : Reuse::kNone;
}

}  // namespace

std::map<analysis::Site, Reuse> find_reuse(const analysis::Structure& structure, const ir::Module& module) {
  std::map<analysis::Site, Reuse> verdicts;
  const auto note = [&](analysis::Site site, Reuse reuse) {
    verdicts[site] = std::max(verdicts[site], reuse);
  };
  const auto sample = [&](bool keeps_last) {
    History history;
    return run_sample(structure, module, keeps_last, [&](const SampleAccess& access) {
      note(access.site, judge(access, structure[access.site], history));
    });
  };
  const SampleRun first = sample(false);
  if (first.is_complete && first.has_guessed) sample(true);
  for (const analysis::Site site : structure.sites) {
    const std::string_view opcode = structure[site].opcode();
    if (opcode == "tex" || opcode == "tld4" || opcode == "suld") note(site, Reuse::kTexture);
    if (!first.is_complete && analysis::may_access_global(structure[site])) note(site, Reuse::kUnknownIndex);
  }
  return verdicts;
}

std::string describe(Reuse reuse, const ir::Instruction& access, const ir::Module& module) {
  constexpr std::array kWords{"touches one cache line",
                              "is fully coalesced",
                              "re-uses no cache line",
                              "has an index that the analysis cannot follow",
                              "goes through the texture cache, so its lines are unknown",
                              "has an index that depends on loaded data",
                              "shares cache lines between warps",
                              "re-uses cache lines of an earlier access"};
  const analysis::Effect effect = analysis::effect_of(access);
  return fmt::format("the {} at {} {}",
                     effect == analysis::Effect::kLoad    ? "load"
                     : effect == analysis::Effect::kStore ? "store"
                                                          : "atomic",
                     place_of(access, module), kWords.at(static_cast<size_t>(reuse)));
}

}  // namespace heddle::ptx::coarsen
