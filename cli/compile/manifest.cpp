#include "cli/compile/manifest.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdint>
#include <ctime>
#include <utility>

#include "cli/files.h"

namespace heddle::cli {
namespace {

/// File times are coarse, so a file that changed this recently may change again and keep its stamp.
constexpr time_t kSettlingSeconds = 3;

std::string stamp_of(const struct stat& status) {
  if (status.st_ctime + kSettlingSeconds > std::time(nullptr)) return "";
  return fmt::format("{}:{}:{}.{}:{}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::string take_field(std::string_view& text) {
  const std::string_view field = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return std::string(field);
}

}  // namespace

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Manifest Manifest::parse(std::string_view text) {
  Manifest manifest;
  while (!text.empty()) manifest.entries_.push_back({take_field(text), take_field(text), take_field(text)});
  return manifest;
}

std::string Manifest::text() const {
  std::string text;
  for (const Entry& entry : entries_) text += entry.path + '\0' + entry.stamp + '\0' + entry.content + '\0';
  return text;
}

void Manifest::add(std::string path) { entries_.push_back({std::move(path), "", ""}); }

bool Manifest::refresh() {
  bool changed = false;
  for (Entry& entry : entries_) changed |= entry.refresh();
  return changed;
}

bool Manifest::Entry::refresh() {
  struct stat status{};
  std::string new_stamp;
  std::string new_content;
  if (stat(path.c_str(), &status) != 0) {
    new_content = "absent";
  } else if (!S_ISREG(status.st_mode)) {
    new_content = "no file";
  } else {
    new_stamp = stamp_of(status);
    if (!stamp.empty() && new_stamp == stamp) return false;
    new_content = access(path.c_str(), R_OK) == 0 ? hash_of(read_file(path, UINT64_MAX)) : "unreadable";
  }
  const bool changed = new_stamp != stamp || new_content != content;
  stamp = std::move(new_stamp);
  content = std::move(new_content);
  return changed;
}

std::string Manifest::digest() const {
  std::string state;
  for (const Entry& entry : entries_)
    state.append(entry.path).append(1, '\0').append(entry.content).append(1, '\0');
  return hash_of(state);
}

}  // namespace heddle::cli
