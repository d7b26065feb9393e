// The commands that turn sources into a program.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/compile/toolchain.h"
#include "cli/cuda_compiler.h"
#include "cli/process.h"

namespace heddle::cli {

enum class Language : uint8_t { kCuda, kC, kCxx };

/// By the name's ending.
std::optional<Language> language_of(std::string_view path);

struct Step {
  Command command;
  std::string failure;          ///< what to say if it fails
  std::string dependency_file;  ///< where it lists what it read, if anywhere
  std::string
      text_output{};  ///< a file that needs a NUL appended, since a later step embeds it with no length
};

class Recipe {
 public:
  /// Throws std::runtime_error for a missing tool, or flags with an open quote.
  Recipe(const CudaSources& sources, const model::CompilerConfig& config);

  const Toolchain& toolchain() const { return toolchain_; }
  std::string runtime_library() const;
  std::string program_name() const;

  /// These run in order, and keep their intermediate files in `folder`.
  std::vector<Step> compile_steps(const std::string& folder) const;
  Step link_step(const std::string& folder, const std::string& executable) const;

  /// The folders that flags and the environment add to the search for headers.
  std::vector<std::string> header_folders() const;

  /// All that decides the program, but for the contents of files.
  std::string identity() const;

 private:
  using Words = std::vector<std::string>;

  Step compile(const std::string& source, Language language, const std::string& output,
               const Words& pass) const;

  Toolchain toolchain_;
  std::string arch_;
  Words files_;
  Words preprocessor_flags_;
  Words user_flags_;
};

}  // namespace heddle::cli
