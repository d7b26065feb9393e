#include "runtime/host/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "runtime/host/process.h"

namespace heddle {

std::string temporary_directory() {
  const std::string_view named = environment_variable("TMPDIR");
  return std::string(named.empty() ? "/tmp" : named);
}

TemporaryFolder::TemporaryFolder()
    : TemporaryFolder(std::filesystem::absolute(temporary_directory()), "the folder for temporary files") {}

TemporaryFolder::TemporaryFolder(const std::string& parent, const std::string& parent_role)
    : path_(parent + "/build-XXXXXX") {
  std::error_code error;
  std::filesystem::create_directories(parent, error);
  if (!error && mkdtemp(path_.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error) throw std::system_error(error, "cannot write to " + parent_role + " at " + parent);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace heddle
