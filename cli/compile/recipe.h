// How `heddle run` turns sources into a program.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/compile/cuda_compiler.h"
#include "cli/compile/front_end.h"

namespace heddle::cli {

class Recipe {
 public:
  /// The files that a build read.
  struct Inputs {
    Paths compiled;
    Paths linked;
  };

  /// Throws std::runtime_error for a missing tool, or wrong flags.
  Recipe(const CudaSources& sources, const model::CompilerConfig& config);

  const FrontEnd& front_end() const { return *front_end_; }
  std::string program_name() const;

  /// Keeps its intermediate files in `folder`. Device code is relocatable only if it has to be, since
  /// otherwise two units may give one name to different things.
  Inputs build(const std::string& folder, const std::string& executable) const;

  /// The folders that flags and the environment add to the search for headers.
  std::vector<std::string> header_folders() const;

  /// All that decides the program, but for the contents of files.
  std::string identity() const;

 private:
  std::vector<Unit> units_in(const std::string& folder) const;
  std::optional<Inputs> try_self_contained(const std::vector<Unit>& units,
                                           const std::string& executable) const;

  model::CompilerConfig config_;
  Words files_;
  CompileOptions options_;
  std::unique_ptr<FrontEnd> front_end_;
};

}  // namespace heddle::cli
