#include "cli/resources.h"

#include <filesystem>

namespace heddle::cli {
namespace {

std::string under_prefix(const char* relative) {
  static const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  return prefix / relative;
}

}  // namespace

std::string machine_directory() { return under_prefix("share/heddle/configs/machines"); }
std::string workload_directory() { return under_prefix("share/heddle/workloads"); }
std::string include_directory() { return under_prefix("share/heddle/include"); }
std::string library_directory() { return under_prefix("lib/heddle"); }

}  // namespace heddle::cli
