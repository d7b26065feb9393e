#include "cli/sweep/sweep_folder.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "cli/output_check.h"
#include "cli/report/text.h"
#include "cli/result/result_json.h"
#include "cli/sweep/records.h"
#include "cli/sweep/snapshot.h"
#include "cli/terminal.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMarkerFile = "sweep.json";
constexpr const char* kLockFile = "lock";
constexpr const char* kPoints = "points/";
constexpr const char* kCopies = "files/";

std::optional<unsigned> format_at(const std::string& folder) {
  const std::string marker = fs::path(folder) / kMarkerFile;
  if (!is_regular_file(marker)) return std::nullopt;
  try {
    return read_marker(marker);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

/// A record lock works across NFS, no child inherits it, and it ends with its holder.
void wait_for_lock(const Descriptor& file, const std::string& folder) {
  struct flock whole{};
  whole.l_type = F_WRLCK;
  if (fcntl(file.number(), F_SETLK, &whole) == 0) return;
  if (errno == EAGAIN || errno == EACCES) {
    print_aside(harmless(fmt::format("heddle: another sweep is using {}; waiting for it", folder)) + '\n');
    if (TEMP_FAILURE_RETRY(fcntl(file.number(), F_SETLKW, &whole)) == 0) return;
  }
  print_aside(harmless(fmt::format("heddle: warning: cannot lock {} ({}); run only one sweep on it at a time",
                                   folder, std::strerror(errno))) +
              '\n');
}

/// Thousands of results must fit in memory.
Result without_details(Result result) {
  result.launches = std::vector<LaunchResult>();
  result.sources = std::vector<SourceExcerpt>();
  result.timeline.reset();
  for (KernelResult& kernel : result.kernels) {
    kernel.lines = std::vector<LineResult>();
    kernel.longest_launch.reset();
  }
  return result;
}

}  // namespace

SweepFolder::SweepFolder(const std::string& path) {
  // In this order, since another sweep that is just beginning writes the marker first.
  const std::optional<std::string> content =
      foreign_entry(path, [](const fs::directory_entry&) { return false; });
  const std::optional<unsigned> format = format_at(path);
  if (content && !format) {
    throw std::runtime_error(fmt::format(
        "{} holds {}, and is not the folder of a sweep; choose another folder with -o", path, *content));
  }
  if (format && format != kSweepFormat) {
    throw std::runtime_error(
        fmt::format("{} holds a sweep in format {}, and this heddle knows {}", path, *format, kSweepFormat));
  }
  root_ = fs::weakly_canonical(fs::absolute(path));
}

bool SweepFolder::is_at(const std::string& path) { return format_at(path).has_value(); }

void SweepFolder::lock() {
  create_output_folder(root_);
  if (!is_at(root_)) write_marker(file(kMarkerFile), kSweepFormat);
  lock_ = Descriptor(open(file(kLockFile).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock_) throw_errno("cannot write " + file(kLockFile));
  wait_for_lock(lock_, root_);
  fs::create_directory(file(kPoints));
}

std::optional<PointReport> SweepFolder::find(const std::string& key) const {
  const std::string folder = kPoints + key;
  try {
    PointReport report{.outcome = read_outcome(file(folder + '/' + kOutcomeFile)), .folder = folder};
    if (report.outcome.status != point_status::kError)
      report.result = without_details(read_result(file(folder + '/' + kResultFile)));
    return report;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void SweepFolder::adopt(const std::string& attempt, const std::string& key) const {
  const std::string folder = file(kPoints + key);
  if (fs::exists(folder)) fs::rename(folder, attempt + ".replaced");  // and so goes with the batch
  fs::rename(attempt, folder);
}

void SweepFolder::store(const Job& job, const std::string& scratch) const {
  store(job.program, scratch);
  store(job.standard_input, scratch);
  for (const Snapshot& library : job.verilated_blocks) store(library, scratch);
  for (const auto& [path, source] : job.sources) store(source, scratch);
  for (const InputFile& input : job.inputs) store(input.file, scratch);
}

std::string SweepFolder::copy_of(const Snapshot& snapshot) const {
  return fs::path(file(kCopies + snapshot.hash)) / fs::path(snapshot.source).filename();
}

void SweepFolder::store(const Snapshot& snapshot, const std::string& scratch) const {
  const fs::path copy = copy_of(snapshot);
  if (snapshot.source.empty() || is_regular_file(copy)) return;
  const std::string draft = scratch + "/copy";
  fs::copy_file(snapshot.source, draft);
  if (hash_of_file(draft) != snapshot.hash)
    throw std::runtime_error(snapshot.source + " changed while the sweep was starting; start it again");
  fs::create_directories(copy.parent_path());
  fs::rename(draft, copy);
}

}  // namespace heddle::cli
