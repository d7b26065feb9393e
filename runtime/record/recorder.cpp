#include "runtime/record/recorder.h"

#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <vector>

#include "runtime/record/journal.h"

namespace heddle::record {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto kProgressInterval = std::chrono::milliseconds(200);

std::optional<Journal> join_run() {
  const char* const path = std::getenv(kJournalVariable);
  if (path == nullptr) return std::nullopt;
  return Journal::join(path);
}

auto ops_that_ran(const std::vector<model::InstructionProfile>& instructions) {
  decltype(LaunchRecord::ops) ops;
  for (uint32_t pc = 0; pc < instructions.size(); ++pc) {
    if (instructions[pc] != model::InstructionProfile{}) ops.emplace_back(pc, instructions[pc]);
  }
  return ops;
}

}  // namespace

class Recorder::Implementation {
 public:
  void append(Record record) const {
    if (journal) journal->append(std::move(record));
  }

  std::optional<Journal> journal = join_run();
  Settings settings = journal ? journal->settings() : Settings{};
  std::vector<uint64_t> longest;  ///< the cycles of each kernel's longest launch
  Clock::time_point next_progress = Clock::now() + kProgressInterval;
};

Recorder::Recorder() : implementation_(std::make_unique<Implementation>()) {
  implementation_->append(JoinRecord{});
}

Recorder::~Recorder() = default;

const Settings& Recorder::settings() const { return implementation_->settings; }

KernelId Recorder::add_kernel(std::string_view name, const ptx::Program& program,
                              const std::string& compiler) {
  implementation_->append(KernelRecord{.name = std::string(name),
                                       .registers = program.registers,
                                       .shared_bytes = program.shared_bytes,
                                       .local_bytes = program.local_bytes,
                                       .spill_bytes = program.spill_bytes,
                                       .passes = program.passes,
                                       .files = program.files,
                                       .origins = program.origins,
                                       .ptx = program.ptx,
                                       .compiler = compiler});
  implementation_->longest.push_back(0);
  return static_cast<KernelId>(implementation_->longest.size() - 1);
}

void Recorder::add_launch(const LaunchInfo& launch, const model::LaunchProfile& profile) {
  // A run of short launches reports no other progress.
  report_progress(launch, {.blocks_finished = launch.shape.grid.count(),
                           .cycles = profile.metrics.cycles,
                           .warp_instructions = profile.metrics.warp_instructions});
  const auto kernel = static_cast<uint32_t>(launch.kernel);
  LaunchRecord record{.kernel = kernel,
                      .number = launch.number,
                      .stream = launch.stream,
                      .functional = launch.functional,
                      .others_running = launch.others_running,
                      .shape = launch.shape,
                      .blocks_per_sm = launch.occupancy.blocks_per_sm,
                      .warps_per_sm = launch.occupancy.warps_per_sm,
                      .limiter = std::string(launch.occupancy.limiter),
                      .peak_warps_per_sm = profile.peak_warps_per_sm,
                      .start_cycle = profile.start_cycle,
                      .metrics = profile.metrics,
                      .ops = ops_that_ran(profile.instructions),
                      .new_history = profile.new_history.samples(),
                      .trace = profile.trace};
  if (uint64_t& longest = implementation_->longest.at(kernel); profile.metrics.cycles > longest) {
    longest = profile.metrics.cycles;
    record.history = profile.history.samples();
    record.slots = profile.slots;
  }
  implementation_->append(std::move(record));
}

void Recorder::report_progress(const LaunchInfo& launch, const model::LaunchProgress& progress) {
  const std::optional<Journal>& journal = implementation_->journal;
  const Clock::time_point now = Clock::now();
  if (!journal || now < implementation_->next_progress) return;
  implementation_->next_progress = now + kProgressInterval;

  // The kernel ends the command's own child with it, but not a process that a script started.
  if (access(journal->path().c_str(), F_OK) != 0 && errno == ENOENT) raise(SIGKILL);
  if (settings().wants_progress) {
    journal->append(ProgressRecord{.kernel = static_cast<uint32_t>(launch.kernel),
                                   .blocks = launch.shape.grid.count(),
                                   .progress = progress});
  }
}

void Recorder::checkpoint(uint64_t elapsed_cycles, uint64_t output_digest,
                          const model::HostCounters& counters) {
  implementation_->append(CheckpointRecord{elapsed_cycles, output_digest, counters});
}

void Recorder::fail(Status status, std::string_view diagnosis) {
  if (!implementation_->journal)
    fmt::print(stderr, "heddle: {}{}", diagnosis, diagnosis.ends_with('\n') ? "" : "\n");
  implementation_->append(FailureRecord{.status = status, .diagnosis = std::string(diagnosis)});
}

}  // namespace heddle::record
