#include "runtime/device/kernel_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "runtime/device/message.h"

namespace heddle::runtime {
namespace {

constexpr int kStoppedExitCode = 3;

/// A functional launch takes no time, so it is charged the least that a timed one could take.
uint64_t charged_cycles(const record::Settings& settings, const model::Metrics& metrics) {
  if (!settings.functional) return metrics.cycles;
  return metrics.warp_instructions / (settings.config.gpu.sm_count * settings.config.sm.partitions);
}

}  // namespace

bool KernelRunner::advance(const KernelLaunch& launch, uint64_t cycles, model::Gpu::Host host) {
  std::optional<model::LaunchResult> result;
  try {
    if (!running_) start(launch);
    result = machine_.gpu().advance(cycles, host);
  } catch (const std::exception& error) {
    fault(Cause::kOutOfResources, fmt::format("{} cannot run: {}\n", launch.variant->name, error.what()));
  }
  if (result) {
    finish(launch, *result);
  } else {
    machine_.recorder().report_progress(*running_, machine_.gpu().progress());
  }
  return result.has_value();
}

void KernelRunner::start(const KernelLaunch& launch) {
  const record::Settings& settings = machine_.settings();
  Variant& variant = *launch.variant;
  machine_.gpu().start({.program = variant.program,
                        .display_name = variant.name,
                        .shape = launch.shape,
                        .arguments = launch.arguments,
                        .functional = settings.functional,
                        .max_cycles = settings.max_cycles - std::min(spent_cycles_, settings.max_cycles)});
  if (!variant.id) variant.id = machine_.recorder().add_kernel(variant.name, *variant.program);
  running_ = {.kernel = *variant.id,
              .stream = launch.stream,
              .functional = settings.functional,
              .shape = launch.shape,
              .occupancy = occupancy_of(settings.config, *variant.program, launch.shape)};
}

void KernelRunner::finish(const KernelLaunch& launch, const model::LaunchResult& result) {
  machine_.recorder().add_launch(*running_, result.profile);
  running_.reset();
  for (const std::string& warning : result.warnings) {
    if (warnings_told_.insert(warning).second) tell_user(warning);
  }
  spent_cycles_ += charged_cycles(machine_.settings(), result.profile.metrics);
  memory_.digest_shared(launch.arguments);
  machine_.checkpoint();
  switch (result.outcome) {
    case model::Outcome::kCompleted:
      return;
    case model::Outcome::kIllegalAddress:
      fault(Cause::kIllegalAddress, result.diagnosis);
    case model::Outcome::kMisalignedAddress:
      fault(Cause::kMisalignedAddress, result.diagnosis);
    case model::Outcome::kTrap:
      fault(Cause::kTrap, result.diagnosis);
    case model::Outcome::kDeadlock:
      stop_program(record::Status::kDeadlock, result.diagnosis);
    case model::Outcome::kLimit:
      stop_program(record::Status::kLimit, result.diagnosis);
  }
}

void KernelRunner::fault(Cause cause, std::string_view diagnosis) {
  machine_.recorder().fail(record::Status::kFault, diagnosis);
  throw Error(cause);
}

/// Skips the program's exit handlers, which might call back into a device that is still locked.
void KernelRunner::stop_program(record::Status status, std::string_view diagnosis) {
  std::cout.flush();
  std::fflush(nullptr);
  machine_.recorder().fail(status, diagnosis);
  std::_Exit(kStoppedExitCode);
}

}  // namespace heddle::runtime
