// Compiled programs, kept on disk.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/compile/cuda_compiler.h"
#include "cli/compile/dependencies.h"
#include "runtime/host/temporary_folder.h"

namespace heddle::cli {

inline constexpr const char* kManifestFile = "/manifest";

/// A new folder for a build to write in, which goes away with this object.
class Workspace {
 public:
  explicit Workspace(const std::string& parent);

  const std::string& folder() const { return folder_.path(); }

  /// Whether the file exists and has not changed since the build began.
  bool predates_build(const std::string& path) const;

 private:
  TemporaryFolder folder_;
  std::string marker_;
};

/// The programs of one recipe. Its folder holds a manifest of the last build's inputs, and a folder for each
/// digest that those have had. Files arrive by renaming, so any number of processes may share it.
class ProgramCache {
 public:
  /// Throws std::runtime_error if the environment names no place for the cache.
  ProgramCache(std::string_view recipe_identity, std::string program_name);

  /// The program for the inputs as they are now.
  std::optional<CudaProgram> find() const;

  Workspace workspace() const { return Workspace(folder_); }

  /// Takes a program out of the workspace. It was built from `inputs` while nothing was at `vacant`.
  CudaProgram store(const Workspace& workspace, const CudaProgram& built, const Paths& inputs,
                    const Paths& vacant) const;

 private:
  std::string manifest_path() const { return folder_ + kManifestFile; }
  std::string executable_path(const std::string& digest) const;

  std::string folder_;
  std::string program_name_;
};

/// The files that the last build of a cached program's recipe read.
Paths inputs_of(const CudaProgram& program);

}  // namespace heddle::cli
