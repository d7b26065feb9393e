#include "cli/compile/recipe.h"

#include <fmt/core.h>

#include <array>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "cli/resources.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr std::array kHeaderPathVariables{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Splits at blanks outside quotes.
Words split_flags(std::string_view text) {
  Words words(1);
  char quote = 0;
  for (const char letter : text) {
    if (quote != 0 ? letter == quote : letter == '\'' || letter == '"') {
      quote = quote != 0 ? '\0' : letter;
    } else if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw std::runtime_error("compiler.flags has a quote that is not closed");
  std::erase(words, "");
  return words;
}

/// A link to a source is not followed, since its includes count from the link's folder.
std::string absolute_source(const std::string& name) {
  if (!language_of(name)) throw std::runtime_error(name + " is not a CUDA, C or C++ source");
  const fs::path path = fs::absolute(name);
  return fs::canonical(path.parent_path()) / path.filename();
}

/// The oldest PTX that has all that our headers use and knows the architecture.
const char* ptx_feature(const std::string& arch) {
  return arch <= "sm_80" ? "--cuda-feature=+ptx70" : "--cuda-feature=+ptx80";
}

/// Beside the language, these accept what nvcc and gcc accept and clang would refuse.
Words language_flags(Language language, const std::string& arch) {
  if (language == Language::kC) {
    return {"-xc",
            "-fcommon",
            "-Wno-implicit-int",
            "-Wno-implicit-function-declaration",
            "-Wno-deprecated-non-prototype",
            "-Wno-error=int-conversion",
            "-Wno-error=return-type",
            "-Wno-error=incompatible-function-pointer-types"};
  }
  Words flags{language == Language::kCuda ? "-xcuda" : "-xc++", "-Wno-register", "-Wno-c++11-narrowing",
              "-Wno-reserved-user-defined-literal"};
  if (language == Language::kCuda) {
    // Without an SDK version clang would emit the launch calls of CUDA 9.
    append(flags, {"-nocudainc", "-nocudalib", "--cuda-gpu-arch=" + arch, "-fuse-cuid=none", "-Xclang",
                   "-target-sdk-version=12.0", "-include", include_directory() + "/cuda_runtime.h"});
  }
  return flags;
}

/// One set of flags serves all sources, but a standard belongs to one language.
bool suits(const std::string& flag, Language language) {
  return !flag.starts_with("-std=") || (flag.find("++") == std::string::npos) == (language == Language::kC);
}

std::string unit_file(const std::string& folder, size_t unit, const char* ending) {
  return fmt::format("{}/{}.{}", folder, unit, ending);
}

/// Given no path, clang looks for a toolkit, whatever it compiles.
Words clang_command(const Toolchain& toolchain) {
  return {toolchain.clang, "--cuda-path=/nonexistent", "-Qunused-arguments", "-pthread"};
}

}  // namespace

std::optional<Language> language_of(std::string_view path) {
  if (path.ends_with(".cu")) return Language::kCuda;
  if (path.ends_with(".c")) return Language::kC;
  if (path.ends_with(".cc") || path.ends_with(".cpp") || path.ends_with(".cxx")) return Language::kCxx;
  return std::nullopt;
}

Recipe::Recipe(const CudaSources& sources, const model::CompilerConfig& config)
    : toolchain_(Toolchain::find()), arch_(config.arch), user_flags_(split_flags(config.flags)) {
  if (sources.files.empty()) throw std::runtime_error("there is no source to compile");
  for (const std::string& file : sources.files) files_.push_back(absolute_source(file));
  for (const std::string& folder : sources.include_directories) {
    append(preprocessor_flags_, {"-I", fs::weakly_canonical(fs::current_path() / folder)});
  }
  for (const std::string& definition : sources.definitions) append(preprocessor_flags_, {"-D", definition});
  append(preprocessor_flags_, {"-D", fmt::format("HEDDLE_WARP_WIDTH={}", sources.warp_width)});
}

std::string Recipe::runtime_library() const { return library_directory() + "/libheddle_cudart.so"; }

std::string Recipe::program_name() const { return fs::path(files_.front()).stem(); }

std::vector<Step> Recipe::compile_steps(const std::string& folder) const {
  std::vector<Step> steps;
  for (size_t unit = 0; unit < files_.size(); ++unit) {
    const std::string& source = files_[unit];
    const std::string ptx = unit_file(folder, unit, "ptx");
    const Language language = *language_of(source);
    Words host_pass{"-c"};
    if (language == Language::kCuda) {
      // The host pass sees the same code, so one set of warnings is enough.
      steps.push_back(compile(source, language, ptx,
                              {"-S", "--cuda-device-only", "-w", ptx_feature(arch_), "-gline-directives-only",
                               "-Xclang", "-mlink-builtin-bitcode", "-Xclang", toolchain_.libclc}));
      steps.back().text_output = ptx;
      append(host_pass, {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", ptx});
    }
    steps.push_back(compile(source, language, unit_file(folder, unit, "o"), host_pass));
  }
  return steps;
}

Step Recipe::compile(const std::string& source, Language language, const std::string& output,
                     const Words& pass) const {
  Step step{{clang_command(toolchain_)}, source + " does not compile", output + ".d"};
  Words& words = step.command.arguments;
  append(words, language_flags(language, arch_));
  append(words, pass);
  append(words,
         {"-O2", "-isystem", include_directory(), "-MD", "-MT", "output", "-MF", step.dependency_file});
  append(words, preprocessor_flags_);
  for (const std::string& flag : user_flags_) {
    if (suits(flag, language)) words.push_back(flag);
  }
  append(words, {source, "-o", output});
  return step;
}

Step Recipe::link_step(const std::string& folder, const std::string& executable) const {
  Step step{{clang_command(toolchain_)}, "the program does not link", ""};
  Words& words = step.command.arguments;
#ifdef __SANITIZE_ADDRESS__
  words.emplace_back("-lasan");  // our runtime library needs it, and it must be loaded first
#endif
  for (size_t unit = 0; unit < files_.size(); ++unit) words.push_back(unit_file(folder, unit, "o"));
  append(words, {runtime_library(), "-Xlinker", "-rpath", "-Xlinker", library_directory(), "-o", executable});
  if (!user_flags_.empty()) {  // they may name libraries of the user's own
    step.dependency_file = executable + ".d";
    append(words, {"-Xlinker", "--dependency-file=" + step.dependency_file});
    append(words, user_flags_);
  }
  return step;
}

std::vector<std::string> Recipe::header_folders() const {
  Words flags = preprocessor_flags_;
  append(flags, user_flags_);
  Words folders;
  for (size_t i = 0; i < flags.size(); ++i) {
    for (const std::string_view option : {"-I", "-iquote", "-isystem"}) {
      if (!flags[i].starts_with(option)) continue;
      const bool apart = flags[i] == option && i + 1 < flags.size();
      folders.push_back(apart ? flags[i + 1] : flags[i].substr(option.size()));
    }
  }
  for (const char* variable : kHeaderPathVariables) {
    std::istringstream list(environment(variable));
    for (std::string folder; std::getline(list, folder, ':');)
      folders.push_back(folder.empty() ? "." : folder);
  }
  return folders;
}

std::string Recipe::identity() const {
  Words words = link_step("", "").command.arguments;
  for (const Step& step : compile_steps("")) {
    append(words, step.command.arguments);
    words.push_back(step.text_output);
  }
  for (const char* variable : kHeaderPathVariables) words.push_back(environment(variable));
  words.push_back(environment("LIBRARY_PATH"));
  // Flags and search paths may be relative.
  if (!user_flags_.empty()) words.push_back(fs::current_path());
  for (const std::string& folder : header_folders()) words.push_back(fs::current_path() / folder);
  std::string identity;
  for (const std::string& word : words) identity += word + '\0';
  return identity;
}

}  // namespace heddle::cli
