#include "cli/run/target.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "cli/resources.h"
#include "cli/run/inspection.h"
#include "model/system/wording.h"
#include "runtime/host/descriptor.h"
#include "runtime/host/files.h"
#include "runtime/host/process.h"

namespace heddle::cli {
namespace {

CudaProgram compile(const CudaSources& sources, const model::CompilerConfig& config) {
  for (const std::string& file : sources.files) {
    if (access(file.c_str(), R_OK) != 0) throw_errno("cannot read " + file);
    if (!is_regular_file(file)) throw std::runtime_error(file + " is not a regular file");
  }
  CudaProgram program = compile_cuda(sources, config);
  if (!program.is_from_clang()) inspect_executable(program.executable);
  return program;
}

CudaProgram prebuilt(const std::string& path, const CudaSources& target) {
  if (!target.include_directories.empty() || !target.definitions.empty()) {
    throw std::runtime_error(fmt::format("-I and -D are for source files, and {} is already built", path));
  }
  inspect_executable(path);
  return {.executable = path.find('/') == std::string::npos ? "./" + path : path, .compiler = "unknown"};
}

}  // namespace

CudaProgram prepare_target(CudaSources target, const model::CompilerConfig& config,
                           const std::string& folder) {
  const std::string name = target.files.at(0);
  for (std::vector<std::string>* paths : {&target.files, &target.include_directories}) {
    for (std::string& path : *paths) path = std::filesystem::path(folder) / path;
  }
  const auto other = std::ranges::find_if_not(target.files, is_source_file);
  if (other == target.files.end()) return compile(target, config);
  if (target.files.size() > 1) {
    const std::string& stray = other == target.files.begin() ? target.files[1] : *other;
    throw std::runtime_error(fmt::format(
        "unexpected '{}': only source files come several at once, and the program's arguments go after --",
        stray));
  }

  const std::string& path = *other;
  if (is_regular_file(path) && access(path.c_str(), X_OK) == 0) return prebuilt(path, target);
  const std::vector<std::string> workloads = workload_names();
  if (std::ranges::count(workloads, name) > 0) {
    target.files = {workload_source(name)};
    return compile(target, config);
  }
  if (is_regular_file(path)) {
    throw std::runtime_error(path + " is neither executable nor a source file (.cu, .c, .cc, .cpp or .cxx)");
  }
  if (name.find('/') != std::string::npos) throw std::runtime_error("there is no file " + path);
  if (const std::optional<std::string> program = find_program(name)) return prebuilt(*program, target);
  throw std::runtime_error(
      fmt::format("'{}' is neither a file nor a bundled workload ({})", name, model::one_of(workloads)));
}

}  // namespace heddle::cli
