// Reading and writing whole files. Each failure is a std::runtime_error that names the file and the cause.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/host/descriptor.h"

namespace heddle {

/// Follows links, and throws nothing.
bool is_regular_file(const std::string& path);

/// False if it cannot be read.
bool file_starts_with(const std::string& path, std::string_view start);

std::string read_file(const std::string& path, uint64_t max_bytes);

/// A file that appears under its name complete, or not at all.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view text);
  void commit();

  /// Whether a name is that of a draft, which only a kill in mid-write leaves behind.
  static bool is_draft(std::string_view file_name);

 private:
  void flush();

  std::string path_;
  std::string draft_path_;
  Descriptor draft_;
  std::string buffer_;
};

void write_file(const std::string& path, std::string_view text);

}  // namespace heddle
