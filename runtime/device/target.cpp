#include "runtime/device/target.h"

#include <algorithm>

#include "model/sm/occupancy.h"
#include "model/sm/units.h"
#include "model/system/config_lists.h"
#include "ptx/passes/ccc/ccc.h"
#include "ptx/passes/coarsen/coarsen.h"
#include "ptx/passes/work_group/work_group.h"

namespace heddle::runtime {
namespace {

constexpr uint32_t kSharedBytesWithoutOptIn = 48 * 1024;

uint32_t l2_latency(const model::Config& config) {
  return config.l1.latency + 2 * config.interconnect.link_latency + config.l2.latency;
}

ptx::Pace pace_of(const model::Config& config) {
  const model::SmConfig& sm = config.sm;
  const model::DramConfig& dram = config.dram;
  ptx::Pace pace{.access_interval = sm.lsu_interval,
                 .dram_latency = l2_latency(config) + 2 * dram.link_latency + dram.t_rcd + dram.t_cl,
                 .branch_latency = sm.branch_latency,
                 .barrier_latency = sm.barrier_latency,
                 .block_latency = 2 * config.gpu.dispatch_latency,
                 .ops_per_fetch = (1 + config.instruction_prefetch_lines) * config.memory.line_bytes /
                                  sm.instruction_bytes,
                 .dram_bytes_per_cycle =
                     1.0 * dram.channels * dram.bytes_per_cycle * dram.clock_mhz / config.gpu.clock_mhz};
  std::ranges::transform(config.instruction, pace.pipes.begin(), [&](const model::InstructionTiming& each) {
    const model::Unit unit = model::pipe_named(each.pipe, sm);
    const auto kind = static_cast<uint8_t>(unit);
    const uint32_t helpers = unit == model::Unit::kAlu && sm.sfu_takes_alu_work ? sm.sfu_pipes : 0;
    return ptx::Pace::Pipe{
        kind, 1.0 * model::for_whole_warp(each, sm).interval / (model::pipe_counts(sm).at(kind) + helpers)};
  });
  return pace;
}

ptx::Microarchitecture microarchitecture_of(const model::Config& config) {
  const model::SmConfig& sm = config.sm;
  const model::InstructionTiming& simple = config.instruction[static_cast<size_t>(ptx::OpClass::kSimple)];
  ptx::Microarchitecture machine{.issue_interval = model::for_whole_warp(simple, sm).interval,
                                 .shared_latency = config.scratchpad.latency,
                                 .global_latency = l2_latency(config),
                                 .partitions = sm.partitions,
                                 .register_step = std::max(sm.register_granularity / sm.warp_width, 1U),
                                 .register_banks = sm.register_banks,
                                 .operand_reuse = sm.operand_reuse,
                                 .has_integer_pipe = sm.int_pipes > 0 && simple.pipe == "int",
                                 .independent_threads = sm.reconvergence == "independent",
                                 .expands_division = config.compiler.expand_division,
                                 .has_scalar_operations = sm.pipe_lanes > 0};
  std::ranges::transform(config.instruction, machine.latencies.begin(),
                         [&](const model::InstructionTiming& each) {
                           return model::for_whole_warp(each, sm).latency + sm.pipeline_latency;
                         });
  return machine;
}

/// The count of the first pattern in `compiler.registers` that fits.
std::optional<uint32_t> registers_set_for(const std::string& kernel, const model::Config& config) {
  const std::vector<model::KernelCount> counts =
      model::parse_kernel_counts(config.compiler.registers).value();
  const auto found = std::ranges::find_if(
      counts, [&](const model::KernelCount& each) { return model::names_kernel(each.pattern, kernel); });
  return found != counts.end() ? std::optional(found->count) : std::nullopt;
}

ptx::coarsen::Settings coarsening_of(const model::CompilerConfig& compiler) {
  using ptx::coarsen::Level;
  ptx::coarsen::Settings settings{.level = compiler.coarsen_level == "block" ? Level::kBlock : Level::kThread,
                                  .follows_paper = compiler.coarsen_model == "occupancy",
                                  .precedes_marked_collection = compiler.ccc == "marked"};
  if (compiler.coarsen != "auto") settings.factor = std::stoul(compiler.coarsen);
  if (compiler.coarsen_direction != "auto") settings.axis = compiler.coarsen_direction[0] - 'x';
  if (compiler.coarsen_stride > 0) settings.stride = compiler.coarsen_stride;
  return settings;
}

}  // namespace

uint32_t default_shared_limit(const model::Config& config) {
  const model::ScratchpadConfig& scratchpad = config.scratchpad;
  return std::min(scratchpad.bytes,
                  scratchpad.block_bytes > 0 ? scratchpad.block_bytes : kSharedBytesWithoutOptIn);
}

ptx::Target target_of(const model::Config& config, const std::string& kernel) {
  const std::optional<uint32_t> fixed_registers = registers_set_for(kernel, config);
  return {
      .warp_width = config.sm.warp_width,
      .sm_count = config.gpu.sm_count,
      .warps_per_sm = config.sm.max_warps,
      .blocks_per_sm = config.sm.max_blocks,
      .barrier_blocks_per_sm = config.sm.max_barrier_blocks > 0 ? config.sm.max_barrier_blocks : UINT32_MAX,
      .shared_bytes_per_sm = config.scratchpad.bytes,
      .shared_bytes_per_block = default_shared_limit(config),
      .shared_step = config.scratchpad.granularity,
      .registers_per_sm = config.sm.registers,
      .max_registers = fixed_registers.value_or(model::thread_register_limit(config.sm)),
      .fixes_registers = fixed_registers.has_value(),
      .microarchitecture = microarchitecture_of(config),
      .pace = pace_of(config)};
}

ptx::Passes passes_of(const model::Config& config, bool has_group_functions) {
  ptx::Passes passes;
  if (has_group_functions) passes.push_back(ptx::work_group::make_pass(config.compiler.work_group_functions));
  if (config.compiler.coarsen != "off")
    passes.push_back(ptx::coarsen::make_pass(coarsening_of(config.compiler)));
  if (const model::CompilerConfig& c = config.compiler; c.ccc != "off")
    passes.push_back(ptx::ccc::make_pass(
        {c.ccc == "marked", c.ccc_compress, c.ccc_early_loads, c.ccc_costliest_first, c.ccc_keep_occupancy}));
  return passes;
}

}  // namespace heddle::runtime
