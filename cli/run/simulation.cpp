#include "cli/run/simulation.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include "cli/resources.h"
#include "cli/run/collector.h"
#include "cli/run/progress_line.h"
#include "cli/run/supervisor.h"
#include "cli/terminal.h"
#include "runtime/record/journal.h"

namespace heddle::cli {
namespace {

using record::Status;

/// The call, without what the result has elsewhere (the config) or must not depend on (its folder).
std::vector<std::string> describe_call(const RunRequest& request) {
  std::vector<std::string> words = request.target.files;
  for (const std::string& folder : request.target.include_directories) words.push_back("-I" + folder);
  for (const std::string& definition : request.target.definitions) words.push_back("-D" + definition);
  if (!request.arguments.empty()) words.emplace_back("--");
  words.insert(words.end(), request.arguments.begin(), request.arguments.end());
  return words;
}

void prepend_to_list(Command& command, const char* variable, const std::string& first) {
  const std::string_view rest = environment_variable(variable);
  command.environment[variable] = rest.empty() ? first : fmt::format("{}:{}", first, rest);
}

Command program_command(const CudaProgram& program, const RunRequest& request,
                        const record::Journal& journal) {
  Command command{.arguments = {program.executable},
                  .environment = {{record::kJournalVariable, journal.path()}}};
  command.arguments.insert(command.arguments.end(), request.arguments.begin(), request.arguments.end());
  prepend_to_list(command, "LD_LIBRARY_PATH", library_directory());
  // In place of the machine's own OpenCL drivers.
  command.environment["OCL_ICD_VENDORS"] = opencl_vendors_directory();
  command.environment["OCL_ICD_FILENAMES"] = "";
  if (!program.is_from_clang()) prepend_to_list(command, "LD_AUDIT", loader_audit_library());
#ifdef __SANITIZE_ADDRESS__
  // The program's own leaks are not our business, and its crash must stay one.
  prepend_to_list(command, "ASAN_OPTIONS", "detect_leaks=0:handle_segv=0");
  // Our runtime library needs the sanitizer's to be loaded first, even in a program that others have built.
  // That in turn looks for C++'s as it starts.
  Dl_info sanitizer{};
  dladdr(dlsym(RTLD_DEFAULT, "__asan_init"), &sanitizer);
  prepend_to_list(command, "LD_PRELOAD", fmt::format("{}:libstdc++.so.6", sanitizer.dli_fname));
#endif
  return command;
}

/// A failure on the device explains whatever the program did next, so it keeps the status.
void add_ending(Result& result, const Ending& ending) {
  result.exit_code = ending.exit.code;
  result.host = {.cpu_seconds = ending.exit.cpu_seconds, .peak_rss_bytes = ending.exit.peak_rss_bytes};
  const int signal = ending.interruption != 0 ? ending.interruption : ending.exit.signal;
  if (result.status != Status::kOk || signal == 0) return;
  result.status = is_interruption(signal) ? Status::kInterrupted : Status::kCrashed;
  result.diagnosis =
      fmt::format("The program {} {}. The result has the launches that had finished.",
                  is_interruption(signal) ? "was stopped by" : "died of", describe_signal(signal));
}

}  // namespace

Result simulate(const CudaProgram& program, const RunRequest& request, const model::Config& config,
                OutputFolder& output) {
  const record::Settings settings{
      .config = config,
      .functional = request.functional,
      .max_cycles = request.max_cycles,
      .wants_progress = is_terminal(STDERR_FILENO),
      .trace = request.trace,
      .rtl = {request.verilated_blocks, request.verilated_blocks.empty() ? "" : output.rtl_folder(),
              request.records_stimulus}};
  record::Journal journal = record::Journal::create(temporary_directory(), settings);
  Collector collector(
      config, [&](uint64_t index, const LaunchResult& launch) { output.add_launch(index, launch, config); },
      [&](const record::KernelRecord& kernel, const record::LaunchRecord& launch, uint64_t first_cycle) {
        if (!launch.trace.empty()) output.trace().add(kernel, launch, first_cycle);
      });
  const auto collect = [&] {
    while (const std::optional<record::Entry> entry = journal.next()) collector.add(*entry);
    journal.free_consumed();
  };

  ProgressLine progress_line;
  const Ending ending = supervise(program_command(program, request, journal),
                                  {.output = request.output_aside ? STDERR_FILENO : STDOUT_FILENO}, [&] {
                                    collect();
                                    if (collector.progress()) progress_line.show(*collector.progress());
                                  });
  collect();

  Result result = std::move(collector).finish();
  add_ending(result, ending);
  result.command = describe_call(request);
  result.version = HEDDLE_VERSION;
  if (result.compiler.empty()) result.compiler = program.compiler;
  return result;
}

}  // namespace heddle::cli
