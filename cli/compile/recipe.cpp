#include "cli/compile/recipe.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <stdexcept>

#include "cli/cc/call.h"
#include "cli/compile/clang_front_end.h"
#include "cli/compile/nvcc_front_end.h"
#include "cli/terminal.h"
#include "model/system/wording.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array kHeaderPathVariables{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};

/// A link to a source is not followed, since its includes count from the link's folder.
std::string absolute_source(const std::string& name) {
  if (!language_of(name)) throw std::runtime_error(name + " is not a CUDA, C or C++ source");
  const fs::path path = fs::absolute(name);
  return fs::canonical(path.parent_path()) / path.filename();
}

bool uses_nvcc(const model::CompilerConfig& config) { return config.frontend == "nvcc"; }

CompileOptions options_for(const CudaSources& sources, const model::CompilerConfig& config) {
  CompileOptions options{.architecture = cc::parse_architecture(config.arch),
                         .tracks_inputs = true,
                         .traces_host = sources.traces_host,
                         .host_flags = {"-O2"}};
  for (const std::string& folder : sources.include_directories)
    options.include_directories.push_back(fs::weakly_canonical(fs::current_path() / folder));
  for (const std::string& definition : sources.definitions) append(options.flags, {"-D", definition});
  append(options.flags, {"-D", fmt::format("HEDDLE_WARP_WIDTH={}", sources.warp_width)});

  Words user_flags = split_flags(config.flags, "compiler.flags");
  static std::set<std::string> told;  // a sweep comes here for each point
  for (const std::string& note : uses_nvcc(config) ? Words{} : cc::take_device_flags(user_flags, options)) {
    if (told.insert(note).second) print_aside(fmt::format("heddle: compiler.flags: {}\n", note));
  }
  options.relocatable |= std::ranges::count(user_flags, "-rdc=true") > 0;
  append(options.flags, user_flags);
  options.link_flags = user_flags;
  return options;
}

std::unique_ptr<FrontEnd> make_front_end(const model::CompilerConfig& config, const CompileOptions& options) {
  if (uses_nvcc(config)) return std::make_unique<NvccFrontEnd>(options);
  return std::make_unique<ClangFrontEnd>(options);
}

Recipe::Inputs build_with(const FrontEnd& front_end, const std::vector<Unit>& units,
                          const std::string& executable, ToolRunner& runner) {
  Recipe::Inputs inputs;
  Words objects;
  for (const Unit& unit : units) {
    inputs.compiled.merge(front_end.compile(unit, runner));
    objects.push_back(unit.output);
  }
  const auto is_opencl = [](const std::string& header) { return header.ends_with("/CL/cl.h"); };
  if (std::ranges::any_of(inputs.compiled, is_opencl)) objects.emplace_back("-lOpenCL");
  inputs.linked = front_end.link(objects, executable, runner);
  return inputs;
}

bool need_one_another(const FrontEnd& front_end, const std::vector<Unit>& units) {
  std::set<std::string> defined, wanted;
  for (const Unit& unit : units) {
    if (unit.language != Language::kCuda) continue;
    PtxNames names = front_end.device_names(unit);
    defined.merge(names.functions);
    defined.merge(names.variables);
    wanted.merge(names.wanted);
  }
  return std::ranges::any_of(wanted, [&](const std::string& name) { return defined.contains(name); });
}

}  // namespace

Recipe::Recipe(const CudaSources& sources, const model::CompilerConfig& config)
    : config_(config), options_(options_for(sources, config)), front_end_(make_front_end(config, options_)) {
  if (sources.files.empty()) throw std::runtime_error("there is no source to compile");
  for (const std::string& file : sources.files) files_.push_back(absolute_source(file));
}

std::string Recipe::program_name() const { return fs::path(files_.front()).stem(); }

std::vector<Unit> Recipe::units_in(const std::string& folder) const {
  std::vector<Unit> units;
  units.reserve(files_.size());
  for (const std::string& file : files_)
    units.push_back({file, *language_of(file), fmt::format("{}/{}", folder, units.size())});
  return units;
}

Recipe::Inputs Recipe::build(const std::string& folder, const std::string& executable) const {
  const std::vector<Unit> units = units_in(folder);
  ToolRunner runner({});
  if (options_.relocatable || std::ranges::count(units, Language::kCuda, &Unit::language) < 2)
    return build_with(*front_end_, units, executable, runner);
  if (const std::optional<Inputs> inputs = try_self_contained(units, executable)) return *inputs;

  CompileOptions relocatable = options_;
  relocatable.relocatable = true;
  return build_with(*make_front_end(config_, relocatable), units, executable, runner);
}

std::optional<Recipe::Inputs> Recipe::try_self_contained(const std::vector<Unit>& units,
                                                         const std::string& executable) const {
  ToolRunner runner({.holds = true});
  try {
    Inputs inputs = build_with(*front_end_, units, executable, runner);
    if (need_one_another(*front_end_, units)) return std::nullopt;
    runner.release();
    return inputs;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // an error with another cause comes up again
  }
}

std::vector<std::string> Recipe::header_folders() const {
  Words folders = options_.include_directories;
  const Words& flags = options_.flags;
  for (size_t i = 0; i < flags.size(); ++i) {
    for (const std::string_view option : {"-I", "-iquote", "-isystem"}) {
      if (!flags[i].starts_with(option)) continue;
      const bool apart = flags[i] == option && i + 1 < flags.size();
      folders.push_back(apart ? flags[i + 1] : flags[i].substr(option.size()));
    }
  }
  for (const char* variable : kHeaderPathVariables) {
    for (const std::string& folder : model::split(environment_variable(variable), ':'))
      folders.push_back(folder.empty() ? "." : folder);
  }
  return folders;
}

std::string Recipe::identity() const {
  Words words = front_end_->identity();
  append(words, files_);
  words.push_back(config_.flags);
  for (const char* variable : kHeaderPathVariables) words.emplace_back(environment_variable(variable));
  words.emplace_back(environment_variable("LIBRARY_PATH"));
  // Flags and search paths may be relative.
  if (!config_.flags.empty()) words.push_back(fs::current_path());
  for (const std::string& folder : header_folders()) words.push_back(fs::current_path() / folder);
  std::string identity;
  for (const std::string& word : words) identity += word + '\0';
  return identity;
}

}  // namespace heddle::cli
