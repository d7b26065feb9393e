#include "ptx/passes/coarsen/candidates.h"

#include <fmt/core.h>

#include "ptx/analysis/effects.h"
#include "ptx/analysis/loops.h"
#include "ptx/lowering/limits.h"
#include "ptx/passes/ccc/marks.h"
#include "ptx/passes/coarsen/legality.h"
#include "ptx/passes/coarsen/merge.h"
#include "ptx/passes/flatten.h"

namespace heddle::ptx::coarsen {
namespace {

/// A marked path must have its last statements before the copies part them from it.
ir::Function prepared(const ir::Function& kernel, const ir::Module& module, const Settings& settings) {
  ir::Function flat = flattened(kernel, module);
  return settings.precedes_marked_collection ? ccc::settle_marks(std::move(flat)) : flat;
}

std::string lack_of_work(const Scheme& scheme, const LaunchShape& shape) {
  if (extents(shape, scheme.level)[scheme.axis] > scheme.stride) return "";
  return fmt::format("the launch has no {} to merge along {}{}",
                     scheme.level == Level::kBlock ? "blocks" : "threads", "xyz"[scheme.axis],
                     scheme.stride > 1 ? fmt::format(" that lie {} apart", scheme.stride) : "");
}

}  // namespace

Candidates::Candidates(const ir::Function& kernel, const ir::Module& module, const Settings& settings)
    : module_(module),
      settings_(settings),
      original_(kernel),
      flat_(prepared(kernel, module, settings)),
      structure_(flat_) {}

const Variation& Candidates::variation(uint32_t axis) {
  if (!variations_.at(axis)) {
    auto found = std::make_unique<Variation>(structure_, module_, settings_.level, axis);
    check_legality(*found);
    variations_.at(axis) = std::move(found);
  }
  return *variations_.at(axis);
}

ir::Function Candidates::merged(const Scheme& scheme, Launch& launch, const Target& target) {
  const Variation& varying = variation(scheme.axis);
  if (const std::string lack = lack_of_work(scheme, launch.shape); !lack.empty()) throw Refusal(lack);
  ir::Function kernel = merge(varying, scheme);
  launch = merge(varying, scheme, launch);
  const uint64_t shared_bytes =
      variable_bytes(kernel, module_, ir::StateSpace::kShared) + launch.shape.dynamic_shared_bytes;
  if (scheme.level == Level::kBlock && shared_bytes > target.shared_bytes_per_block) {
    throw Refusal(fmt::format("{} blocks need {} bytes of shared memory, and one may have {}", scheme.factor,
                              shared_bytes, target.shared_bytes_per_block));
  }
  if (variable_bytes(kernel, module_, ir::StateSpace::kLocal) >
      lowering::kMaxLocalBytes / 2)  // the rest is for spills
    throw Refusal(fmt::format("{} threads need more local memory than one may have", scheme.factor));
  return kernel;
}

Candidates::Code Candidates::measure(const Scheme& scheme, Launch launch, const Pass::Context& context) {
  try {
    const Program program =
        assemble(scheme.factor == 1 ? original_ : merged(scheme, launch, context.target), context);
    return {"", footprint(program, {}), program.spill_bytes, effort_of(program, context.target)};
  } catch (const std::runtime_error& error) {
    return {error.what()};
  }
}

Candidate Candidates::at(uint32_t factor, const Launch& launch, const Pass::Context& context) {
  const Scheme chosen = factor == 1 ? Scheme{} : scheme(factor, launch, context.target);
  if (const std::string lack = lack_of_work(chosen, launch.shape); factor > 1 && !lack.empty()) return {lack};
  auto known = codes_.find(chosen);
  if (known == codes_.end()) known = codes_.emplace(chosen, measure(chosen, launch, context)).first;
  const Code& code = known->second;
  if (!code.obstacle.empty()) return {code.obstacle};

  const LaunchShape shape = factor == 1 ? launch.shape : merge(variation(chosen.axis), chosen, launch).shape;
  const Footprint needs{static_cast<uint32_t>(shape.block.count()), code.footprint.registers,
                        code.footprint.shared_bytes + shape.dynamic_shared_bytes, code.footprint.has_barrier};
  const double threads =
      static_cast<double>(launch.shape.grid.count()) * static_cast<double>(launch.shape.block.count());
  return {
      "", needs, code.spill_bytes,
      estimated_cycles(code.effort, needs, shape.grid.count(), threads * bytes_per_thread(), context.target)};
}

const std::map<analysis::Site, Reuse>& Candidates::accesses() {
  if (!accesses_) accesses_ = find_reuse(structure_, module_);
  return *accesses_;
}

/// Without re-use, all comes from DRAM, but for what every thread has in common.
double Candidates::bytes_per_thread() {
  const std::vector<uint32_t> depths = analysis::loop_depths(structure_.graph);
  uint64_t bytes = 0;
  for (const auto& [site, reuse] : accesses()) {
    if (reuse != Reuse::kUniform)
      bytes += analysis::access_bytes(structure_[site]) * analysis::estimated_frequency(depths[site.block]);
  }
  return static_cast<double>(bytes);
}

}  // namespace heddle::ptx::coarsen
