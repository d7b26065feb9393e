// Stands in for a CUDA program, with known figures and no model. Its arguments are steps:
//   kernel NAME FILE   later launches are of a new kernel, on line 2 of that file
//   launch COUNT       each takes 100 cycles: see profile()
//   fail STATUS TEXT   STATUS is a number
//   hang               writes its process id to the file "ready", then reports progress for ever
//   tear               leaves half a record
//   ignore SIGNAL, raise SIGNAL, exit CODE
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <string>

#include "runtime/record/journal.h"
#include "runtime/record/recorder.h"

namespace heddle {
namespace {

using model::Counter;
using model::Stall;

model::LaunchProfile profile(const record::Settings& settings, uint64_t start_cycle) {
  const uint64_t sms = settings.config.gpu.sm_count;
  model::InstructionProfile load;
  load.warp_instructions = 10;
  load.thread_instructions = 160;
  load.counters[Counter::kLoadInstructions] = 10;
  load.counters[Counter::kLoadTransactions] = 80;

  model::LaunchProfile launch;
  launch.start_cycle = start_cycle;
  launch.peak_warps_per_sm = 2;
  launch.metrics.warp_instructions = 20;
  launch.metrics.thread_instructions = 320;
  launch.metrics.counters[Counter::kLoadTransactions] = 160;
  if (!settings.functional) {
    load.stalls[Stall::kNoStall] = 5 * sms;
    load.stalls[Stall::kDataMainMemory] = 45 * sms;
    launch.metrics.cycles = 100;
    launch.metrics.sm_cycles = 100 * sms;
    launch.metrics.stalls[Stall::kNoStall] = 10 * sms;
    launch.metrics.stalls[Stall::kDataMainMemory] = 90 * sms;
    launch.metrics.warp_stalls[Stall::kSynchronization] = 200 * sms;
  }
  launch.instructions = {load, load, {}};
  return launch;
}

class StandIn {
 public:
  explicit StandIn(char** words) : words_(words) {
    launch_.functional = recorder_.settings().functional;
    launch_.shape = {.grid = {4, 2, 1}, .block = {64, 1, 1}, .dynamic_shared_bytes = 16};
    launch_.occupancy = {.blocks_per_sm = 1, .warps_per_sm = 2, .limiter = "grid"};
  }

  int perform() {
    while (*words_ != nullptr) {
      const std::string step = word();
      if (step == "kernel") add_kernel();
      if (step == "launch") add_launches(number());
      if (step == "fail") fail(static_cast<record::Status>(number()));
      if (step == "hang") hang();
      if (step == "tear")
        std::ofstream(getenv(record::kJournalVariable), std::ios::app).write("\x40\0\0\0half a", 10);
      if (step == "ignore") signal(number(), SIG_IGN);
      if (step == "raise") raise(number());
      if (step == "exit") return number();
    }
    return 0;
  }

 private:
  std::string word() { return *words_++; }
  int number() { return std::stoi(word()); }

  void add_kernel() {
    const std::string name = word();
    ptx::Program program;
    program.files = {word()};
    program.ptx = {{{0, 2}, "cvta.to.global.u64 %rd2, %rd1;"}, {{0, 2}, "ld.global.u32 %r1, [%rd2];"}};
    program.origins = {{{0, 2}, 1}, {{0, 2}, 1}, {{0, 3}}};
    program.registers = 12;
    program.shared_bytes = 128;
    program.passes = {{.name = "coarsen", .applied = false, .reason = "too few blocks"}};
    launch_.kernel = recorder_.add_kernel(name, program);
  }

  void add_launches(int count) {
    for (int i = 0; i < count; ++i) {
      recorder_.add_launch(launch_, profile(recorder_.settings(), elapsed_));
      elapsed_ += 150;
      recorder_.checkpoint(elapsed_, 0xabc);
    }
  }

  void fail(record::Status status) { recorder_.fail(status, word()); }

  [[noreturn]] void hang() {
    std::ofstream("draft") << getpid();
    std::rename("draft", "ready");
    for (uint64_t cycles = 0;; ++cycles) {
      recorder_.report_progress(launch_, {.blocks_finished = 2, .cycles = cycles});
      usleep(10'000);
    }
  }

  char** words_;
  record::Recorder recorder_;
  record::LaunchInfo launch_;
  uint64_t elapsed_ = 0;
};

}  // namespace
}  // namespace heddle

int main(int, char** argv) { return heddle::StandIn(argv + 1).perform(); }
