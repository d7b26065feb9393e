#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heddle::test {

/// An empty folder that is removed with its contents. Names count from it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::string& root() const { return root_; }
  std::string path(const std::string& name) const;

  /// Makes the folders on the way too. Returns the file's path.
  std::string write(const std::string& name, std::string_view text) const;
  std::string write_script(const std::string& name, std::string_view shell_commands) const;
  std::string read(const std::string& name) const;
  bool exists(const std::string& name) const;
  /// Sorted, with hidden files.
  std::vector<std::string> list(const std::string& folder) const;

 private:
  std::string root_;
};

/// The path of a file of the project, such as "workloads/bfs.cu".
std::string source_path(const std::string& name);

}  // namespace heddle::test
