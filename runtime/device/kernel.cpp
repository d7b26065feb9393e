#include "runtime/device/kernel.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ptx/link/names.h"
#include "runtime/device/error.h"
#include "runtime/device/target.h"

namespace heddle::runtime {
namespace {

constexpr size_t kMaxPlans = 4096;

bool is_within(const ptx::Dim3& size, const ptx::Dim3& limit) {
  return size.x <= limit.x && size.y <= limit.y && size.z <= limit.z && size.count() > 0;
}

}  // namespace

std::string to_string(const ptx::Dim3& size) { return fmt::format("{}x{}x{}", size.x, size.y, size.z); }

void check_dimensions(const std::string& kernel, const ptx::LaunchShape& shape, const model::Config& config) {
  if (!is_within(shape.grid, kMaxGrid)) {
    throw Error(Cause::kInvalidShape, fmt::format("{}: the grid is {}; it must be from 1x1x1 to {}", kernel,
                                                  to_string(shape.grid), to_string(kMaxGrid)));
  }
  if (!is_within(shape.block, kMaxBlock) || shape.block.count() > config.sm.max_block_threads) {
    throw Error(Cause::kInvalidShape,
                fmt::format("{}: the block is {}; it must have from 1 to {} threads, within {}", kernel,
                            to_string(shape.block), config.sm.max_block_threads, to_string(kMaxBlock)));
  }
}

model::Occupancy occupancy_of(const model::Config& config, const ptx::Program& program,
                              const ptx::LaunchShape& shape) {
  return model::occupancy(config, model::block_demand(config, program, shape), shape.grid.count());
}

Kernel::Kernel(std::string name, const ptx::KernelLibrary& library, const VariableAddresses& variables,
               const model::Config& config, const Limits& limits)
    : name_(std::move(name)),
      display_name_(ptx::demangle(name_)),
      library_(library),
      variables_(variables),
      config_(config),
      limits_(limits),
      target_(target_of(config, display_name_)),
      uses_group_functions_(library.uses_group_functions(name_)),
      passes_(passes_of(config, uses_group_functions_)) {}

const ptx::Program& Kernel::unconstrained_program() { return *unconstrained(original_).program; }

uint32_t Kernel::max_block_threads() {
  const uint32_t bound = unconstrained_program().max_block_threads;
  return std::min(config_.sm.max_block_threads, bound > 0 ? bound : UINT32_MAX);
}

uint32_t Kernel::shared_bytes(const ptx::Dim3& block) {
  if (!uses_group_functions_) return unconstrained_program().shared_bytes;
  if (const auto known = shared_bytes_.find(block); known != shared_bytes_.end()) return known->second;
  // Their lowering is the first pass. The others take only the room that is left.
  ptx::Launch launch{.shape = {.grid = {}, .block = block}};
  Version lowered{library_.rewrite(name_, {passes_.front()}, target_, launch)};
  return shared_bytes_[block] = unconstrained(lowered).program->shared_bytes;
}

uint32_t Kernel::blocks_per_sm(const ptx::LaunchShape& shape) {
  if (shape.block.count() > max_block_threads()) return 0;
  return occupancy_of(config_, *fitted(original_, shape).program, shape).blocks_per_sm;
}

Variant& Kernel::variant_for(ptx::Launch& launch) {
  const ptx::LaunchShape& shape = launch.shape;
  Variant& plain = fitted(original_, shape);
  if (shape.block.count() > max_block_threads()) {
    throw Error(Cause::kOutOfResources,
                fmt::format("{}: a block of {} threads exceeds its launch bound of {}", display_name_,
                            shape.block.count(), max_block_threads()));
  }
  check_room(*plain.program, shape);
  if (passes_.empty()) return plain;
  Version& version = rewritten(launch);
  Variant& variant = fitted(version, shape);
  check_room(*variant.program, shape);
  return variant;
}

Kernel::Version& Kernel::rewritten(ptx::Launch& launch) {
  auto plan = plans_.find(launch);
  if (plan == plans_.end()) {
    ptx::Launch changed = launch;
    ptx::Rewrite rewrite = library_.rewrite(name_, passes_, target_, changed);
    const auto known = std::ranges::find(versions_, rewrite, &Version::rewrite);
    Version& version =
        known != versions_.end() ? *known : versions_.emplace_back(Version{std::move(rewrite)});
    if (plans_.size() == kMaxPlans) plans_.clear();
    plan = plans_.try_emplace(launch, &version, std::move(changed)).first;
  }
  launch = plan->second.second;
  return *plan->second.first;
}

void Kernel::check_room(const ptx::Program& program, const ptx::LaunchShape& shape) const {
  const model::Occupancy occupancy = occupancy_of(config_, program, shape);
  if (occupancy.blocks_per_sm > 0) return;
  throw Error(Cause::kOutOfResources,
              fmt::format("{}: a block of {} threads, with {} registers each and {} bytes of shared memory, "
                          "exceeds an SM's {}",
                          display_name_, shape.block.count(), program.registers,
                          uint64_t{program.shared_bytes} + shape.dynamic_shared_bytes, occupancy.limiter));
}

Variant& Kernel::unconstrained(Version& version) {
  if (const uint32_t limit = model::thread_register_limit(config_.sm); target_.max_registers > limit) {
    throw Error(Cause::kOutOfResources,
                fmt::format("{}: compiler.registers gives it {} registers, but {} {}", display_name_,
                            target_.max_registers,
                            limit < config_.sm.max_thread_registers ? "sm.max_warp_registers leaves a thread"
                                                                    : "sm.max_thread_registers is",
                            limit));
  }
  return compiled(version, target_.max_registers);
}

/// Spills only if the block would not fit otherwise, and the user has left the count to us.
Variant& Kernel::fitted(Version& version, const ptx::LaunchShape& shape) {
  const uint32_t budget = model::register_budget(config_, static_cast<uint32_t>(shape.block.count()));
  Variant& roomy = unconstrained(version);
  return target_.fixes_registers || roomy.program->registers <= budget ? roomy : compiled(version, budget);
}

Variant& Kernel::compiled(Version& version, uint32_t max_registers) {
  for (const std::optional<uint64_t> stack :
       {std::optional<uint64_t>(), std::optional(limits_.stack_bytes)}) {
    if (const auto known = version.variants.find({max_registers, stack}); known != version.variants.end())
      return known->second;
  }
  ptx::CompileOptions options{
      .target = target_,
      .address_of = [this](const std::string& variable) { return variables_.at(variable); },
      .stack_bytes = static_cast<uint32_t>(limits_.stack_bytes)};
  options.target.max_registers = max_registers;
  try {
    Variant variant{display_name_,
                    std::make_shared<const ptx::Program>(library_.compile(name_, options, version.rewrite))};
    std::optional<uint64_t> stack;
    if (variant.program->local_bytes >= limits_.stack_bytes) stack = limits_.stack_bytes;
    return version.variants.emplace(std::pair(max_registers, stack), std::move(variant)).first->second;
  } catch (const std::runtime_error& error) {
    const bool constrained = max_registers < model::thread_register_limit(config_.sm);
    throw Error(constrained ? Cause::kOutOfResources : Cause::kInvalidCode,
                fmt::format("{}: {}", display_name_, error.what()));
  }
}

}  // namespace heddle::runtime
