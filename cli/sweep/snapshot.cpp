#include "cli/sweep/snapshot.h"

#include <filesystem>
#include <fstream>

#include "cli/resources.h"
#include "runtime/host/cache.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::streamsize kPieceBytes = 1 << 18;

}  // namespace

std::string hash_of_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw_errno("cannot read " + path);
  const bool is_executable = (fs::status(path).permissions() & fs::perms::owner_exec) != fs::perms::none;
  std::string hash = is_executable ? "executable" : "data";
  std::string piece(kPieceBytes, '\0');
  do {
    file.read(piece.data(), kPieceBytes);
    hash = hash_of(hash.append(hash_of(std::string_view(piece).substr(0, file.gcount()))));
  } while (file);
  if (file.bad()) throw_errno("cannot read " + path);
  return hash;
}

Snapshot take_snapshot(const std::string& path) {
  // One spelling, from wherever the plan was named. A link keeps its name, on which a program may depend.
  const fs::path whole = fs::absolute(path);
  return {.source = fs::canonical(whole.parent_path()) / whole.filename(), .hash = hash_of_file(path)};
}

bool is_current(const Snapshot& file) {
  return access(file.source.c_str(), R_OK) == 0 && is_regular_file(file.source) &&
         hash_of_file(file.source) == file.hash;
}

std::string hash_of_build() {
  return hash_of(hash_of_file("/proc/self/exe") + hash_of_file(runtime_library()) +
                 hash_of_file(opencl_built_ins()));
}

}  // namespace heddle::cli
