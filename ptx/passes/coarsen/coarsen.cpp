#include "ptx/passes/coarsen/coarsen.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "ptx/passes/coarsen/candidates.h"
#include "ptx/passes/coarsen/occupancy_model.h"

namespace heddle::ptx::coarsen {
namespace {

/// The estimate is rough, and merging slows a kernel that DRAM already bounds, so a factor must promise this.
constexpr double kLeastGain = 1.25;

class Coarsening : public Pass {
 public:
  explicit Coarsening(const Settings& settings) : settings_(settings) {}

  std::string_view name() const override { return "coarsen"; }

  std::string run(ir::Function& kernel, Launch& launch, const Context& context) override {
    // An earlier pass may have built the launch's shape into the kernel.
    if (!candidates_ || candidates_->original() != kernel)
      candidates_.emplace(kernel, context.module, settings_);
    if (context.explanation != nullptr) explain(launch, context);
    if (settings_.factor == 1) throw Refusal("the factor is 1");
    const uint32_t factor = settings_.factor ? *settings_.factor : choose(launch, context);
    const Scheme scheme = candidates_->scheme(factor, launch, context.target);
    kernel = candidates_->merged(scheme, launch, context.target);
    if (context.explanation != nullptr) context.explanation->push_back(validity(scheme));
    return describe(scheme);
  }

 private:
  uint32_t choose(const Launch& launch, const Context& context) {
    for (const auto& [site, reuse] : candidates_->accesses()) {
      if (!is_safe(reuse)) throw Refusal(candidates_->describe_access(site));
    }
    for (const uint32_t factor : {1, 2}) {
      const Candidate candidate = candidates_->at(factor, launch, context);
      if (!candidate.obstacle.empty()) throw Refusal(candidate.obstacle);
    }
    const uint32_t factor =
        settings_.follows_paper ? by_occupancy(launch, context) : by_time(launch, context);
    if (factor > 1) return factor;
    throw Refusal(settings_.follows_paper
                      ? "no factor keeps the occupancy, leaves a full wave of blocks and divides the launch"
                      : fmt::format("no factor is estimated to make it {} times as fast", kLeastGain));
  }

  uint32_t by_occupancy(const Launch& launch, const Context& context) {
    std::map<uint32_t, Footprint> footprints;
    for (const uint32_t factor : kFactors) {
      const Candidate candidate = candidates_->at(factor, launch, context);
      if (!candidate.obstacle.empty()) break;
      footprints[factor] = candidate.footprint;
    }
    const uint32_t axis = candidates_->scheme(2, launch, context.target).axis;
    return factor_by_occupancy(footprints, context.target, launch.shape.grid.count(),
                               extents(launch.shape, settings_.level)[axis]);
  }

  /// Doubles the factor for as long as that gains.
  uint32_t by_time(const Launch& launch, const Context& context) {
    const Candidate plain = candidates_->at(1, launch, context);
    uint32_t best = 1;
    double cycles = plain.cycles;
    for (const uint32_t factor : std::span(kFactors).subspan(1)) {
      const Candidate next = candidates_->at(factor, launch, context);
      const bool fits = next.obstacle.empty() && next.spill_bytes == 0 &&
                        resident_blocks(rounded(next.footprint, context.target), context.target) > 0;
      if (!fits || next.cycles >= cycles) break;
      best = factor;
      cycles = next.cycles;
    }
    return cycles * kLeastGain < plain.cycles ? best : 1;
  }

  void explain(const Launch& launch, const Context& context) {
    std::vector<std::string>& lines = *context.explanation;
    std::set<std::string> said;
    for (const auto& [site, reuse] : candidates_->accesses()) {
      const std::string line =
          fmt::format("{:<7} {}", is_safe(reuse) ? "safe" : "unsafe", candidates_->describe_access(site));
      if (said.insert(line).second) lines.push_back(line);
    }
    lines.emplace_back(
        "Factor  Registers  Shared bytes  Threads  Blocks on an SM  Occupancy  Estimated speed");
    const Target& target = context.target;
    const double plain_cycles = candidates_->at(1, launch, context).cycles;
    std::set<uint32_t> factors(kFactors.begin(), kFactors.end());
    factors.insert(settings_.factor.value_or(1));
    for (const uint32_t factor : factors) {
      const Candidate candidate = candidates_->at(factor, launch, context);
      if (!candidate.obstacle.empty())
        return lines.push_back(fmt::format("{:>6}  {}", factor, candidate.obstacle));
      const Footprint taken = rounded(candidate.footprint, target);
      const uint32_t blocks = resident_blocks(taken, target);
      lines.push_back(fmt::format(
          "{:>6}  {:>9}  {:>12}  {:>7}  {:>15}  {:>8.0f}%  {:>15}", factor, candidate.footprint.registers,
          candidate.footprint.shared_bytes, candidate.footprint.threads, blocks,
          100.0 * blocks * taken.threads / target.warp_width / target.warps_per_sm,
          blocks == 0                 ? "does not fit"
          : candidate.spill_bytes > 0 ? "spills"
                                      : fmt::format("{:.2f}x", plain_cycles / candidate.cycles)));
    }
  }

  Settings settings_;
  std::optional<Candidates> candidates_;
};

}  // namespace

std::shared_ptr<Pass> make_pass(const Settings& settings) { return std::make_shared<Coarsening>(settings); }

}  // namespace heddle::ptx::coarsen
