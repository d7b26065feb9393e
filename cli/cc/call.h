// A call of nvcc, in our terms.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "cli/compile/front_end.h"

namespace heddle::cli::cc {

enum class Goal : uint8_t {
  kLink,
  kRun,
  kArchive,
  kDeviceLink,
  kCompile,
  kPtx,
  kHostSource,
  kPreprocess,
  kDependencies,
  // These need no input.
  kHelp,
  kVersion,
  kListVirtualTargets,
  kListRealTargets,
  kToolkit,
};

/// A makefile's rule for each source.
struct DependencyRequest {
  std::string flag;  ///< -M, -MM, -MD, -MMD, or empty
  std::string file;
  std::string target;
  bool phony_headers = false;
};

struct Call {
  Goal goal = Goal::kLink;
  Words inputs;
  std::optional<Language> language;  ///< of all sources, whatever their names
  std::string output;
  std::string output_directory;
  std::optional<std::string> keep_directory;  ///< gets each unit's PTX

  CompileOptions options;
  std::set<unsigned> architectures;
  Words host_compiler_flags;  ///< for compiling and linking
  Words libraries;
  DependencyRequest dependencies;
  std::string archiver = "ar";
  Words archiver_flags;
  Words run_arguments;

  bool debugs_device = false;
  bool optimizes_device = false;  ///< even so
  bool verbose = false;
  bool forwards_unknown = false;
  unsigned options_file_depth = 0;
  Words notes;  ///< about flags that can have no effect here
};

/// Throws std::runtime_error, which names the flag, for one that is unknown, refused or wrongly given.
Call parse_call(const Words& words);

/// Removes from `words` those of nvcc's flags for device code that are one word, and applies them.
/// Returns the notes on them.
Words take_device_flags(Words& words, CompileOptions& options);

/// 70 for sm_70 or compute_70.
unsigned parse_architecture(std::string_view name);

}  // namespace heddle::cli::cc
