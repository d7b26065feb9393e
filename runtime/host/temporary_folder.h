#pragma once

#include <string>

namespace heddle {

/// TMPDIR, or /tmp.
std::string temporary_directory();

/// A new folder, which goes away with this object.
class TemporaryFolder {
 public:
  /// In temporary_directory(), and with an absolute path.
  TemporaryFolder();
  /// Makes `parent` too. Throws std::system_error, whose message has `parent_role` and the path.
  TemporaryFolder(const std::string& parent, const std::string& parent_role);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace heddle
