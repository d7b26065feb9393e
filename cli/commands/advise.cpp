#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>

#include "cli/advise/advice_json.h"
#include "cli/advise/advice_text.h"
#include "cli/advise/advisor.h"
#include "cli/commands/commands.h"
#include "cli/report/page.h"
#include "cli/report/rivals.h"
#include "cli/report/text.h"
#include "cli/sweep/results_table.h"
#include "cli/terminal.h"
#include "runtime/host/files.h"
#include "runtime/host/temporary_folder.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kPipeMilliseconds = 500;

/// Every trial reads the same. Returns the file; empty if there is no input.
std::string keep_standard_input(const std::string& folder) {
  struct stat kind{};
  if (fstat(STDIN_FILENO, &kind) != 0 || !(S_ISREG(kind.st_mode) || S_ISFIFO(kind.st_mode))) return "";
  // A parent may hand down a pipe that it never uses, and never closes.
  if (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, kPipeMilliseconds) == 0) {
    print_aside("heddle: warning: the pipe on standard input is silent, so the program gets no input\n");
    return "";
  }
  const std::string path = folder + "/stdin";
  AtomicFile copy(path);
  std::array<char, 1 << 16> piece{};
  while (const ssize_t bytes = TEMP_FAILURE_RETRY(read(STDIN_FILENO, piece.data(), piece.size()))) {
    if (bytes < 0) throw_errno("cannot read standard input");
    copy.write({piece.data(), static_cast<size_t>(bytes)});
  }
  copy.commit();
  return fs::file_size(path) > 0 ? path : "";
}

/// OpenCL programs open their kernels by name.
Words with_kernel_sources(Words inputs) {
  for (const fs::path& entry : fs::directory_iterator(".")) {
    if ((entry.extension() == ".cl" || entry.extension() == ".h") && is_regular_file(entry))
      inputs.push_back(entry.filename());
  }
  return inputs;
}

/// Returns the exit status.
int explain_failure(const Trial& baseline, const fs::path& output) {
  const bool ended_well = baseline.outcome.status == point_status::kOk;
  print_aside(join_lines(harmless_lines(fmt::format(
      "heddle: no advice: {}\nThe program ran in a folder of its own; --input gives it further files. See {}",
      ended_well ? "the program ran no timed kernel" : baseline.outcome.reason,
      (output / baseline.folder).string()))));
  return baseline.result && !ended_well ? exit_status(*baseline.result) : kExitWrongCall;
}

}  // namespace

int advise_command(const AdviseOptions& options) {
  SweepFolder folder(options.output);
  if (is_regular_file(folder.file(kTableFile)))
    throw std::runtime_error(options.output + " holds a sweep; choose another folder with -o");
  const TemporaryFolder scratch;
  Trials trials({.target = options.target,
                 .arguments = options.arguments,
                 .inputs = with_kernel_sources(options.inputs),
                 .standard_input = keep_standard_input(scratch.path()),
                 .limits = {.max_cycles = options.max_cycles}},
                options.config, folder, options.at_once);
  folder.lock();
  for (const char* stale : {kAdviceFile, kPageFile}) fs::remove(folder.file(stale));

  const fs::path output = harmless(options.output);
  try {
    const Advice advice = advise(trials);
    if (!advice.baseline.result || !has_speed(*advice.baseline.result))
      return explain_failure(advice.baseline, output);
    write_file(folder.file(kAdviceFile), to_json(advice));
    write_file(folder.file(kPageFile), advice_page(advice));
    print_aside(fmt::format("\n{}Wrote {} and {}\n", summarize(advice, style_for(STDERR_FILENO)),
                            (output / kAdviceFile).string(), (output / kPageFile).string()));
    return exit_status(*advice.baseline.result);
  } catch (const Interruption& stop) {
    print_aside("heddle: stopped; the same call goes on from the trials that have finished\n");
    return 128 + stop.signal;
  }
}

}  // namespace heddle::cli
