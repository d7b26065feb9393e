#include "cli/compile/program_cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "cli/compile/manifest.h"
#include "runtime/host/cache.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxManifestBytes = uint64_t{256} << 20;

std::optional<std::pair<time_t, long>> change_time(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair{status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::string compiler_note(const std::string& executable) { return executable + ".compiler"; }

/// Its place in the cache is named after its recipe and its inputs.
CudaProgram cached_program(const std::string& executable, const std::string& compiler) {
  const std::string place = fs::path(executable).lexically_relative(cache_root());
  return {.executable = executable, .compiler = compiler, .digest = hash_of(place)};
}

}  // namespace

Workspace::Workspace(const std::string& parent)
    : folder_(parent, kCacheRole), marker_(folder() + "/started") {
  write_file(marker_, "");  // its time comes from the same coarse clock as that of the inputs
}

bool Workspace::predates_build(const std::string& path) const {
  const auto changed = change_time(path);
  return changed && changed <= change_time(marker_);
}

ProgramCache::ProgramCache(std::string_view recipe_identity, std::string program_name)
    : folder_(cache_folder("programs/" + hash_of(recipe_identity))), program_name_(std::move(program_name)) {}

std::string ProgramCache::executable_path(const std::string& digest) const {
  return folder_ + '/' + digest + '/' + program_name_;
}

std::optional<CudaProgram> ProgramCache::find() const {
  if (access(manifest_path().c_str(), R_OK) != 0) return std::nullopt;
  Manifest manifest = Manifest::parse(read_file(manifest_path(), kMaxManifestBytes));
  const bool stale = manifest.refresh();
  const std::string executable = executable_path(manifest.digest());
  if (access(executable.c_str(), X_OK) != 0 || access(compiler_note(executable).c_str(), R_OK) != 0) {
    return std::nullopt;
  }
  if (stale && access(folder_.c_str(), W_OK) == 0) write_file(manifest_path(), manifest.text());
  return cached_program(executable, read_file(compiler_note(executable), kMaxManifestBytes));
}

CudaProgram ProgramCache::store(const Workspace& workspace, const CudaProgram& built, const Paths& inputs,
                                const Paths& vacant) const {
  Manifest manifest;
  for (const Paths* paths : {&inputs, &vacant}) {
    for (const std::string& path : *paths) manifest.add(path);
  }
  manifest.refresh();
  // If an input changed during the build, the hashes may not be of what was compiled, so the program gets a
  // name that no later run will look for.
  const bool reusable =
      std::ranges::all_of(inputs, [&](const std::string& path) { return workspace.predates_build(path); });
  const std::string executable = executable_path(reusable ? manifest.digest() : hash_of(workspace.folder()));
  fs::create_directories(fs::path(executable).parent_path());
  write_file(compiler_note(executable), built.compiler);
  fs::rename(built.executable, executable);
  if (reusable) write_file(manifest_path(), manifest.text());
  return cached_program(executable, built.compiler);
}

Paths inputs_of(const CudaProgram& program) {
  const std::string manifest =
      fs::path(program.executable).parent_path().parent_path().string() + kManifestFile;
  Paths inputs;
  if (!is_regular_file(manifest)) return inputs;
  for (const std::string& path : Manifest::parse(read_file(manifest, kMaxManifestBytes)).paths()) {
    if (is_regular_file(path)) inputs.insert(path);
  }
  return inputs;
}

}  // namespace heddle::cli
