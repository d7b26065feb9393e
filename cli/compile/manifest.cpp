#include "cli/compile/manifest.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <ctime>
#include <map>
#include <utility>

#include "runtime/host/cache.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

/// File times are coarse, so a file that changed this recently may change again and keep its stamp.
constexpr time_t kSettlingSeconds = 3;

constexpr std::string_view kAbsent = "absent";

std::string stamp_of(const struct stat& status) {
  if (status.st_ctime + kSettlingSeconds > std::time(nullptr)) return "";
  return fmt::format("{}:{}:{}.{}:{}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

class FolderStamps {
 public:
  /// The stamp of the folder that a path is in.
  const std::string& around(std::string_view path) {
    const std::string_view folder = path.substr(0, path.rfind('/') + 1);
    const auto [entry, is_new] = stamps_.try_emplace(folder);
    struct stat status{};
    if (is_new && stat((std::string(folder) + '.').c_str(), &status) == 0) entry->second = stamp_of(status);
    return entry->second;
  }

 private:
  std::map<std::string_view, std::string> stamps_;
};

Manifest::State look_at(const std::string& path, const Manifest::State& known, FolderStamps& folders) {
  // The folder's stamp is taken first, so that it cannot be newer than what it vouches for. Most paths are
  // vacant, and this one look proves that all of those in the folder still are.
  const std::string& folder_stamp = folders.around(path);
  if (known.content == kAbsent && !known.stamp.empty() && known.stamp == folder_stamp) return known;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    const bool dangling_link = lstat(path.c_str(), &status) == 0;
    return {dangling_link ? "" : folder_stamp, std::string(kAbsent)};
  }
  if (!S_ISREG(status.st_mode)) return {"", "no file"};
  const std::string stamp = stamp_of(status);
  if (!stamp.empty() && stamp == known.stamp) return known;
  return {stamp, access(path.c_str(), R_OK) == 0 ? hash_of(read_file(path, UINT64_MAX)) : "unreadable"};
}

std::string take_field(std::string_view& text) {
  const std::string_view field = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return std::string(field);
}

}  // namespace

Manifest Manifest::parse(std::string_view text) {
  Manifest manifest;
  while (!text.empty()) manifest.entries_.push_back({take_field(text), {take_field(text), take_field(text)}});
  return manifest;
}

std::string Manifest::text() const {
  std::string text;
  for (const Entry& entry : entries_)
    text += entry.path + '\0' + entry.state.stamp + '\0' + entry.state.content + '\0';
  return text;
}

void Manifest::add(std::string path) { entries_.push_back({std::move(path), {}}); }

bool Manifest::refresh() {
  bool changed = false;
  FolderStamps folders;
  for (Entry& entry : entries_) {
    State state = look_at(entry.path, entry.state, folders);
    changed |= state != entry.state;
    entry.state = std::move(state);
  }
  return changed;
}

std::vector<std::string> Manifest::paths() const {
  std::vector<std::string> paths;
  paths.reserve(entries_.size());
  for (const Entry& entry : entries_) paths.push_back(entry.path);
  return paths;
}

std::string Manifest::digest() const {
  std::string state;
  for (const Entry& entry : entries_)
    state.append(entry.path).append(1, '\0').append(entry.state.content).append(1, '\0');
  return hash_of(state);
}

}  // namespace heddle::cli
