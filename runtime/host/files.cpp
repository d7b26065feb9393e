#include "runtime/host/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdio>
#include <stdexcept>

namespace heddle {
namespace {

constexpr std::string_view kDraftPrefix = ".heddle-draft-";
constexpr size_t kBufferBytes = 1 << 16;

/// A name in the same folder, since a rename is atomic only within a file system.
std::string draft_beside(const std::string& path) {
  static std::atomic<unsigned> count = 0;
  return fmt::format("{}{}{}-{}", path.substr(0, path.rfind('/') + 1), kDraftPrefix, getpid(), count++);
}

}  // namespace

bool is_regular_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

bool file_starts_with(const std::string& path, std::string_view start) {
  if (!is_regular_file(path)) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  return file && file.read_more(text) >= 0 && text.starts_with(start);
}

std::string read_file(const std::string& path, uint64_t max_bytes) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_errno("cannot read " + path);
  std::string text;
  while (const ssize_t count = file.read_more(text)) {
    if (count < 0) throw_errno("cannot read " + path);
    if (text.size() > max_bytes) {
      throw std::runtime_error(fmt::format("{} is larger than the limit of {} bytes", path, max_bytes));
    }
  }
  return text;
}

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)), draft_path_(draft_beside(path_)) {
  if (struct stat status{}; lstat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    throw std::runtime_error(fmt::format("cannot write {}: it is not a regular file", path_));
  }
  draft_ = Descriptor(open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!draft_) throw_errno("cannot write " + path_);
}

AtomicFile::~AtomicFile() {
  if (draft_) unlink(draft_path_.c_str());
}

void AtomicFile::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= kBufferBytes) flush();
}

void AtomicFile::commit() {
  flush();
  if (std::rename(draft_path_.c_str(), path_.c_str()) != 0) throw_errno("cannot write " + path_);
  draft_ = Descriptor();
}

bool AtomicFile::is_draft(std::string_view file_name) { return file_name.starts_with(kDraftPrefix); }

void AtomicFile::flush() {
  if (!draft_.write_all(buffer_)) throw_errno("cannot write " + path_);
  buffer_.clear();
}

void write_file(const std::string& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace heddle
