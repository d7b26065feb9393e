#include "runtime/device/kernel_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "model/system/arithmetic.h"
#include "ptx/passes/work_group/work_group.h"
#include "runtime/device/message.h"

namespace heddle::runtime {
namespace {

constexpr int kStoppedExitCode = 3;

/// The toolkit's grid.sync() finds a size and a counter at the address in %envreg1 and %envreg2.
constexpr uint64_t kGridBarrierBytes = 8;

std::vector<uint32_t> environment_for(const KernelLaunch& launch, Address grid_barrier) {
  std::vector<uint32_t> values{0, static_cast<uint32_t>(grid_barrier >> 32),
                               static_cast<uint32_t>(grid_barrier)};
  values.insert(values.end(), launch.environment.begin(), launch.environment.end());
  return values;
}

std::string notes_on_passes(const ptx::Program& program) {
  std::string notes;
  for (const auto& [name, applied, reason] : program.passes) {
    if (applied && name != ptx::work_group::kName)
      notes += fmt::format("Blocks and threads are numbered as after the pass {}: {}.\n", name, reason);
  }
  return notes;
}

}  // namespace

KernelRunner::KernelRunner(Machine& machine, Memory& memory, LibraryHost& library)
    : machine_(machine), memory_(memory), library_(library) {
  machine.gpu().limit_cycles(machine.settings().max_cycles);
}

Tickets KernelRunner::advance(uint64_t cycles, model::Gpu::Host host, uint64_t alarm) {
  for (const auto& [ticket, entry] : std::exchange(ready_, {})) {
    try {
      start(ticket, *entry);
    } catch (const std::exception& error) {
      const std::string& name = std::get<KernelLaunch>(entry->work).variant->name;
      fault(Cause::kOutOfResources, fmt::format("{} cannot run: {}\n", name, error.what()));
    }
  }

  std::vector<model::LaunchResult> results = machine_.gpu().advance(cycles, host, alarm);
  Tickets finished;
  for (model::LaunchResult& result : results) {
    if (!result.diagnosis.empty())
      result.diagnosis += notes_on_passes(*running_.at(Ticket{result.number}).launch->variant->program);
    finish(result);
    finished.push_back(Ticket{result.number});
  }
  if (!results.empty()) library_.flush(!running_.empty());
  for (const model::LaunchResult& result : results) act_on(result);
  if (!running_.empty()) {
    const model::LaunchProgress progress = machine_.gpu().progress();
    machine_.recorder().report_progress(running_.at(Ticket{progress.number}).info, progress);
  }
  return finished;
}

void KernelRunner::start(Ticket ticket, const Backlog::Entry& entry) {
  const KernelLaunch& launch = std::get<KernelLaunch>(entry.work);
  Variant& variant = *launch.variant;
  const Address grid_barrier =
      launch.cooperative ? memory_.allocate(kGridBarrierBytes, MemoryKind::kVariable, "a grid's barrier") : 0;
  library_.prepare();
  machine_.gpu().start({.program = variant.program,
                        .display_name = variant.name,
                        .shape = launch.shape,
                        .arguments = launch.arguments,
                        .environment = environment_for(launch, grid_barrier),
                        .padding = launch.padding,
                        .functional = !entry.timed,
                        .cooperative = launch.cooperative,
                        .priority = launch.priority.value_or(entry.stream.priority),
                        .number = static_cast<uint64_t>(ticket)});
  if (!variant.id)
    variant.id = machine_.recorder().add_kernel(variant.name, *variant.program, variant.compiler);
  const record::LaunchInfo info{.kernel = *variant.id,
                                .number = static_cast<uint64_t>(ticket),
                                .stream = entry.stream.number,
                                .functional = !entry.timed,
                                .shape = launch.shape,
                                .occupancy = occupancy_of(machine_.config(), *variant.program, launch.shape)};
  running_.emplace(ticket, Running{&launch, info, grid_barrier});
}

void KernelRunner::finish(const model::LaunchResult& result) {
  auto [launch, info, grid_barrier] = running_.extract(Ticket{result.number}).mapped();
  if (grid_barrier != 0) memory_.free(grid_barrier);
  info.others_running =
      std::ranges::any_of(running_, [](const auto& other) { return !other.second.info.functional; });
  if (result.outcome != model::Outcome::kAborted ||
      result.profile.metrics.counters[model::Counter::kBlocks] > 0)
    machine_.recorder().add_launch(info, result.profile);
  for (const std::string& warning : result.warnings) {
    if (warnings_told_.insert(warning).second) tell_user(warning);
  }

  if (!undigested_arguments_) undigested_arguments_.emplace();
  if (memory_.any_shared()) {
    std::vector<std::byte>& arguments = *undigested_arguments_;
    arguments.insert(arguments.end(), launch->arguments.begin(), launch->arguments.end());
    arguments.resize(model::round_up(arguments.size(), sizeof(Address)));
  }
  if (defers_outputs_) return machine_.checkpoint();
  digest_outputs();
}

void KernelRunner::digest_outputs() {
  if (!undigested_arguments_) return;
  machine_.begin_output(digests_++);
  memory_.digest_shared(*std::exchange(undigested_arguments_, std::nullopt));
  machine_.checkpoint();
}

void KernelRunner::digest_before_free(Address begin, uint64_t number) {
  if (!undigested_arguments_) return;
  machine_.begin_output(~number);  // apart from the other parts' numbers
  memory_.digest_allocation(begin, *undigested_arguments_);
  machine_.checkpoint();
}

void KernelRunner::act_on(const model::LaunchResult& result) {
  switch (result.outcome) {
    case model::Outcome::kCompleted:
    case model::Outcome::kAborted:
      return;
    case model::Outcome::kIllegalAddress:
      fault(Cause::kIllegalAddress, result.diagnosis);
    case model::Outcome::kMisalignedAddress:
      fault(Cause::kMisalignedAddress, result.diagnosis);
    case model::Outcome::kTrap:
      fault(library_.assertion_failed() ? Cause::kAssertion : Cause::kTrap, result.diagnosis);
    case model::Outcome::kDeadlock:
      stop_program(record::Status::kDeadlock, result.diagnosis);
    case model::Outcome::kMismatch:
      stop_program(record::Status::kMismatch, result.diagnosis);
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
