#include "cli/run/collector.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/system/wording.h"
#include "runtime/record/codec.h"

namespace heddle::cli {
namespace {

void accumulate(model::Metrics& sum, const model::Metrics& part) {
  sum.cycles += part.cycles;
  sum.sm_cycles += part.sm_cycles;
  sum.warp_instructions += part.warp_instructions;
  sum.thread_instructions += part.thread_instructions;
  sum.stalls += part.stalls;
  sum.warp_stalls += part.warp_stalls;
  sum.counters += part.counters;
}

}  // namespace

void Collector::add(const record::Entry& entry) {
  std::visit([&](const auto& typed) { add(clients_[entry.process], typed); }, entry.record);
}

Result Collector::finish() && {
  for (const auto& [key, kernel] : kernels_) {
    for (const auto& [place, profile] : kernel.lines) {
      result_.kernels[*kernel.index].lines.push_back(
          {.file = place.line != 0 ? kernel.record.files.at(place.file) : "",
           .line = place.line,
           .text = "",
           .profile = profile});
    }
  }
  result_.output_digest = fmt::format("{:016x}", digest_);
  return std::move(result_);
}

void Collector::add(Client& client, const record::JoinRecord&) {
  client = Client();
  client.first_cycle = result_.elapsed_cycles;
}

void Collector::add(Client& client, const record::KernelRecord& kernel) {
  Kernel& known = kernels_[record::encode({.record = kernel})];
  known.record = kernel;
  client.kernels.push_back(&known);
}

void Collector::add(Client& client, const record::LaunchRecord& launch) {
  Kernel& kernel = *client.kernels.at(launch.kernel);
  add_to_kernel(kernel, launch);
  accumulate(result_.total, launch.metrics);

  LaunchResult listed{.kernel = *kernel.index,
                      .stream = launch.stream,
                      .mode = launch.functional ? kFunctional : kTimed,
                      .grid = launch.shape.grid,
                      .block = launch.shape.block,
                      .start_cycle = client.first_cycle + launch.start_cycle,
                      .metrics = launch.metrics};
  if (result_.launch_count < kMaxListedLaunches) {
    result_.launches.push_back(std::move(listed));
  } else {
    overflow_(result_.launch_count, listed);
  }
  ++result_.launch_count;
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

void Collector::add_to_kernel(Kernel& kernel, const record::LaunchRecord& launch) {
  KernelResult& sum = result_of(kernel);
  const uint64_t length = launch.functional ? launch.metrics.warp_instructions : launch.metrics.cycles;
  if (sum.launch_count++ == 0 || length > kernel.longest_launch) {
    kernel.longest_launch = length;
    sum.shared_bytes = kernel.record.shared_bytes + launch.shape.dynamic_shared_bytes;
    sum.occupancy = {.blocks_per_sm = launch.blocks_per_sm,
                     .warps_per_sm = launch.warps_per_sm,
                     .limiter = launch.limiter};
  }
  sum.peak_warps_per_sm = std::max(sum.peak_warps_per_sm, launch.peak_warps_per_sm);
  accumulate(sum.metrics, launch.metrics);
  for (const auto& [place, profile] : launch.lines) record::accumulate(kernel.lines[place], profile);
}

}  // namespace heddle::cli
