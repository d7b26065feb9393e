#include "cli/sweep/batch.h"

#include <fmt/core.h>

#include <filesystem>
#include <random>
#include <set>

#include "cli/sweep/records.h"
#include "model/system/wording.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBatches = "batches/";
constexpr const char* kKeysFile = "/keys";
constexpr const char* kOrderEnding = ".order";

}  // namespace

Batch::Batch(const SweepFolder& sweep, const std::string& name)
    : name_(name), folder_(sweep.file(kBatches + name)) {}

Batch Batch::create(const SweepFolder& sweep, const std::string& kind,
                    const std::vector<const Point*>& points) {
  std::random_device random;
  Batch batch(sweep, fmt::format("{}-{:08x}{:08x}", kind, random(), random()));
  fs::create_directories(batch.folder_);
  std::string keys;
  std::set<const Job*> stored;
  for (const Point* const point : points) {
    keys.append(point->key).push_back('\n');
    if (stored.insert(point->job.get()).second) sweep.store(*point->job, batch.folder_);
  }
  write_file(batch.folder_ + kKeysFile, keys);
  return batch;
}

std::vector<Batch> Batch::all_in(const SweepFolder& sweep) {
  std::vector<Batch> batches;
  std::error_code absent;
  for (const fs::path& folder : fs::directory_iterator(sweep.file(kBatches), absent))
    batches.emplace_back(sweep, folder.filename());
  return batches;
}

Words Batch::read_keys() const {
  const std::string path = folder_ + kKeysFile;
  return is_regular_file(path) ? model::split(read_file(path, UINT64_MAX), '\n') : Words{};
}

void Batch::assign(size_t task, const Point& point) const {
  write_order(task_file(task, kOrderEnding), point);
}

Point Batch::assignment(size_t task) const { return read_order(task_file(task, kOrderEnding)); }

void Batch::remove() const {
  // The keys go first, so that nobody adopts an attempt that is half removed. What a task that is still dying
  // writes meanwhile goes at the next call.
  std::error_code ignored;
  fs::remove(folder_ + kKeysFile, ignored);
  fs::remove_all(folder_, ignored);
}

std::string Batch::task_file(size_t task, const char* ending) const {
  return fmt::format("{}/{}{}", folder_, task, ending);
}

}  // namespace heddle::cli
