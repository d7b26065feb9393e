#include "cli/resources.h"

#include <algorithm>
#include <filesystem>

#include "model/system/config_loader.h"
#include "runtime/host/files.h"
#include "runtime/host/words.h"

namespace heddle::cli {
namespace {

constexpr const char* kWorkloads = "share/heddle/workloads/";
constexpr const char* kStudies = "share/heddle/configs/studies/";

std::string under_prefix(const std::string& relative) {
  static const auto prefix = std::filesystem::path(own_executable()).parent_path().parent_path();
  return prefix / relative;
}

}  // namespace

std::string own_executable() {
  static const std::string path = std::filesystem::read_symlink("/proc/self/exe");
  return path;
}

std::string machine_directory() { return under_prefix("share/heddle/configs/machines"); }
std::string page_frame() { return under_prefix("share/heddle/page.html"); }
std::string include_directory() { return under_prefix("share/heddle/include"); }
std::string rtl_directory() { return under_prefix("share/heddle/rtl"); }
std::string library_directory() { return under_prefix("lib/heddle"); }
std::string runtime_library() { return library_directory() + "/libheddle_cudart.so"; }
std::string opencl_built_ins() { return library_directory() + "/opencl_built_ins.bc"; }
std::string loader_audit_library() { return library_directory() + "/libheddle_loader_audit.so"; }
std::string opencl_vendors_directory() { return under_prefix("share/heddle/opencl/vendors/"); }
std::string toolkit_directory() { return under_prefix("share/heddle/toolkit"); }

std::vector<std::string> machine_names() { return model::file_stems(machine_directory(), ".toml"); }
std::vector<std::string> study_names() { return model::file_stems(under_prefix(kStudies), ".toml"); }
std::string study_plan(const std::string& name) { return under_prefix(kStudies + name + ".toml"); }
std::vector<std::string> workload_names() {
  std::vector<std::string> names = model::file_stems(under_prefix(kWorkloads), ".cu");
  append(names, model::file_stems(under_prefix(kWorkloads), ".cpp"));
  std::ranges::sort(names);
  return names;
}
std::string workload_source(const std::string& name) {
  const std::string stem = under_prefix(kWorkloads + name);
  return stem + (is_regular_file(stem + ".cpp") ? ".cpp" : ".cu");
}

}  // namespace heddle::cli
