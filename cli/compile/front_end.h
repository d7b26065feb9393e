// What turns sources into objects, and objects into a program that runs on the model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "cli/compile/dependencies.h"
#include "cli/compile/ptx_edits.h"
#include "cli/compile/tool_runner.h"
#include "runtime/host/words.h"

namespace heddle::cli {

enum class Language : uint8_t { kCuda, kC, kCxx };

/// By the name's ending.
std::optional<Language> language_of(std::string_view path);

/// One source, and where its compilation writes.
struct Unit {
  std::string source;
  Language language = Language::kCuda;
  std::string stem;  ///< begins the path of each intermediate file
  std::string output = stem + ".o";

  std::string ptx() const { return stem + ".ptx"; }
};

inline constexpr unsigned kDefaultArchitecture = 70;

struct CompileOptions {
  unsigned architecture = kDefaultArchitecture;  ///< 70 for sm_70
  bool relocatable = false;                      ///< device code may refer to that of other units
  bool tracks_inputs = false;                    ///< compiling and linking return the files that they read
  bool traces_host = false;                      ///< host code calls the runtime at each access
  Words include_directories{};
  Words host_flags{};
  Words device_flags{};
  Words flags{};  ///< for host and device code; they come last
  Words link_flags{};
  PtxEdits edits{};
  std::string host_compiler{};  ///< for C and C++ sources, if not the front end's own
};

/// A failure is a std::runtime_error, after the tool's own diagnostics have gone to the runner.
class FrontEnd {
 public:
  virtual ~FrontEnd() = default;

  /// Asks the compiler: "clang 19.1.7".
  virtual std::string name_and_version() const = 0;
  /// The files that the compiler consists of.
  virtual Paths tools() const = 0;
  /// All that it adds to a build's sources.
  virtual Words identity() const = 0;

  virtual Paths compile(const Unit& unit, ToolRunner& runner) const = 0;
  /// `inputs` are objects and libraries.
  virtual Paths link(const Words& inputs, const std::string& output, ToolRunner& runner) const = 0;

  /// Of a CUDA unit that has been compiled.
  virtual PtxNames device_names(const Unit& unit) const = 0;
};

/// What gives host code the hooks of cpu.tracing; it comes after any -O. Linking needs only our runtime
/// library.
Words host_tracing_flags(bool for_clang);

/// One set of flags serves all sources, but a standard belongs to one language.
Words flags_for(Language language, Words flags);

}  // namespace heddle::cli
