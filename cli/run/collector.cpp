#include "cli/run/collector.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "cli/result/resource_shares.h"
#include "cli/run/line_profiles.h"
#include "model/system/wording.h"
#include "runtime/record/codec.h"

namespace heddle::cli {
namespace {

/// A functional launch has no time and no traffic beyond the SM, so any energy would be a fraction.
model::Energy energy_of(const record::LaunchRecord& launch, const model::Config& config) {
  return launch.functional ? model::Energy{} : model::energy_of(launch.metrics, config);
}

/// A cycle in which several launches were active counts once.
void accumulate(MetricsResult& sum, const record::LaunchRecord& launch, const model::Config& config,
                Coverage& covered) {
  const model::Metrics& part = launch.metrics;
  sum.cycles += covered.add(launch.start_cycle, launch.start_cycle + part.cycles);
  sum.sm_cycles += part.sm_cycles;
  sum.warp_instructions += part.warp_instructions;
  sum.thread_instructions += part.thread_instructions;
  sum.stalls += part.stalls;
  sum.warp_stalls += part.warp_stalls;
  sum.counters += part.counters;
  sum.energy = sum.energy.value_or(model::Energy{}) += energy_of(launch, config);
  sum.resource_use += part.resource_use;
  sum.resources = shares_of(sum, config);
}

/// From a process's clock to that of the run.
Timeline shifted(Timeline timeline, uint64_t first_cycle) {
  for (model::StallSample& sample : timeline) sample.start_cycle += first_cycle;
  return timeline;
}

LongestLaunch history_of(const record::LaunchRecord& launch, uint64_t first_cycle) {
  model::SlotHistory slots = launch.slots;
  slots.until_cycle += first_cycle;
  for (model::WarpStay& stay : slots.stays) {
    for (uint64_t* cycle : {&stay.start_cycle, &stay.exit_cycle, &stay.release_cycle}) *cycle += first_cycle;
  }
  return {.start_cycle = first_cycle + launch.start_cycle,
          .cycles = launch.metrics.cycles,
          .timeline = shifted(launch.history, first_cycle),
          .warp_slots = std::move(slots)};
}

}  // namespace

void Collector::add(const record::Entry& entry) {
  std::visit([&](const auto& typed) { add(clients_[entry.process], typed); }, entry.record);
}

Result Collector::finish() && {
  finish_kernels();
  if (!history_.samples().empty()) {
    // Processes that run at once report in any order.
    std::ranges::stable_sort(result_.timeline.emplace(history_.samples()), {},
                             &model::StallSample::start_cycle);
  }
  for (auto& [order, launch] : listed_) result_.launches.push_back(std::move(launch));
  if (std::ranges::any_of(clients_, [](const auto& client) { return !client.second.covered.empty(); }))
    add_lost_cycles();
  result_.output_digest = fmt::format("{:016x}", digest_);
  return std::move(result_);
}

/// Detail goes to the longest kernels first, so that the result stays small.
void Collector::finish_kernels() {
  std::vector<const Kernel*> ranked(result_.kernels.size());
  for (const auto& [key, kernel] : kernels_) {
    if (kernel.index) ranked[*kernel.index] = &kernel;
  }
  std::ranges::stable_sort(ranked, std::greater(), [&](const Kernel* kernel) {
    const model::Metrics& metrics = result_.kernels[*kernel->index].metrics;
    return std::pair(metrics.cycles, metrics.warp_instructions);
  });
  size_t ptx_left = kMaxRunPtx;
  for (size_t rank = 0; rank < ranked.size(); ++rank) {
    const Kernel& kernel = *ranked[rank];
    KernelResult& result = result_.kernels[*kernel.index];
    const size_t most_ptx = std::min(kMaxKernelPtx, ptx_left);
    result.lines = fold_into_lines(kernel.record, kernel.ops, most_ptx);
    ptx_left -= std::min(most_ptx, kernel.record.ptx.size());
    if (rank >= kMaxKernelHistories) result.longest_launch.reset();
  }
}

/// A launch that a crash cut off took with it its share of the cycles that it overlapped.
void Collector::add_lost_cycles() {
  MetricsResult& total = result_.total;
  model::Metrics lost;
  lost.sm_cycles = total.cycles * result_.config.gpu.sm_count - total.sm_cycles;
  total.sm_cycles += lost.sm_cycles;
  total.stalls[model::Stall::kIdle] += lost.sm_cycles;
  total.energy.value() += model::energy_of(lost, result_.config);
}

void Collector::add(Client& client, const record::JoinRecord&) {
  client = Client();
  client.first_cycle = result_.elapsed_cycles;
  client.serial = ++joins_;
}

void Collector::add(Client& client, const record::KernelRecord& kernel) {
  Kernel& known = kernels_[record::encode({.record = kernel})];
  known.record = kernel;
  if (!kernel.compiler.empty()) result_.compiler = kernel.compiler;
  known.ops.resize(kernel.origins.size());
  client.kernels.push_back(&known);
}

void Collector::add(Client& client, const record::LaunchRecord& launch) {
  Kernel& kernel = *client.kernels.at(launch.kernel);
  add_to_kernel(client, kernel, launch);
  accumulate(result_.total, launch, result_.config, client.covered);
  if (!launch.others_running) {
    client.covered = {};
    client.covered_by.clear();
  }
  for (const model::StallSample& sample : shifted(launch.new_history, client.first_cycle))
    history_.add(sample);
  list(client, *kernel.index, launch);
  observer_(kernel.record, launch, client.first_cycle);
}

void Collector::list(Client& client, uint32_t kernel, const record::LaunchRecord& launch) {
  LaunchResult listed{.kernel = kernel,
                      .stream = launch.stream,
                      .mode = launch.functional ? kFunctional : kTimed,
                      .grid = launch.shape.grid,
                      .block = launch.shape.block,
                      .start_cycle = client.first_cycle + launch.start_cycle,
                      .metrics = {launch.metrics, energy_of(launch, result_.config),
                                  shares_of(launch.metrics, result_.config)}};
  if (result_.launch_count < kMaxListedLaunches) {
    listed_.emplace(std::pair(client.serial, launch.number), std::move(listed));
  } else {
    overflow_(result_.launch_count, listed);
  }
  ++result_.launch_count;
  result_.functional_launch_count += launch.functional ? 1 : 0;
}

void Collector::add(Client& client, const record::ProgressRecord& report) {
  progress_ = {.kernel = client.kernels.at(report.kernel)->record.name,
               .launch = result_.launch_count + 1,
               .done = ratio(report.progress.blocks_finished, report.blocks),
               .cycles = result_.total.cycles + report.progress.cycles,
               .warp_instructions = result_.total.warp_instructions + report.progress.warp_instructions};
}

void Collector::add(Client& client, const record::CheckpointRecord& checkpoint) {
  result_.elapsed_cycles += checkpoint.elapsed_cycles - client.checkpoint.elapsed_cycles;
  digest_ +=
      checkpoint.output_digest - client.checkpoint.output_digest;  // a sum ignores the processes' order
  for (size_t i = 0; i < model::kHostCounters.size(); ++i)
    result_.host_counters.values[i] +=
        checkpoint.host_counters.values[i] - client.checkpoint.host_counters.values[i];
  client.checkpoint = checkpoint;
}

void Collector::add(Client&, const record::FailureRecord& failure) {
  if (result_.status != record::Status::kOk) return;
  result_.status = failure.status;
  result_.diagnosis = model::trim(failure.diagnosis);
}

KernelResult& Collector::result_of(Kernel& kernel) {
  if (!kernel.index) {
    kernel.index = result_.kernels.size();
    KernelResult& added = result_.kernels.emplace_back();
    added.name = kernel.record.name;
    added.registers = kernel.record.registers;
    added.local_bytes = kernel.record.local_bytes;
    added.spill_bytes = kernel.record.spill_bytes;
    added.passes = kernel.record.passes;
  }
  return result_.kernels[*kernel.index];
}

void Collector::add_to_kernel(Client& client, Kernel& kernel, const record::LaunchRecord& launch) {
  KernelResult& sum = result_of(kernel);
  const std::pair length(launch.metrics.cycles, launch.functional ? launch.metrics.warp_instructions : 0);
  sum.functional_launch_count += launch.functional ? 1 : 0;
  if (sum.launch_count++ == 0 || length > kernel.longest_launch) {
    kernel.longest_launch = length;
    sum.shared_bytes = kernel.record.shared_bytes + launch.shape.dynamic_shared_bytes;
    sum.occupancy = {.blocks_per_sm = launch.blocks_per_sm,
                     .warps_per_sm = launch.warps_per_sm,
                     .limiter = launch.limiter};
    if (launch.metrics.cycles > 0) sum.longest_launch = history_of(launch, client.first_cycle);
  }
  sum.peak_warps_per_sm = std::max(sum.peak_warps_per_sm, launch.peak_warps_per_sm);
  accumulate(sum.metrics, launch, result_.config, client.covered_by[&kernel]);
  const auto& lifetimes = sum.metrics.resource_use.lifetimes.values;
  sum.warp_lifetimes.assign(lifetimes.begin(), lifetimes.end());
  for (const auto& [pc, profile] : launch.ops) record::accumulate(kernel.ops.at(pc), profile);
}

}  // namespace heddle::cli
