#include "cli/sweep/point_maker.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "cli/compile/program_cache.h"
#include "cli/run/source_text.h"
#include "cli/run/target.h"
#include "cli/sweep/snapshot.h"
#include "model/system/config_schema.h"
#include "model/system/toml_file.h"
#include "runtime/host/cache.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t kKeyDigits = 16;

std::string hash_of_words(const Words& words) {
  std::string text;
  for (const std::string& word : words) text.append(word).push_back('\0');
  return hash_of(text);
}

/// Of the values of the keys that begin with `prefix`.
std::string hash_of_keys(const model::ConfigSchema& schema, std::string_view prefix) {
  Words values;
  for (const model::ConfigKey& key : schema.keys()) {
    if (key.name.starts_with(prefix)) values.push_back(key.text());
  }
  return hash_of_words(values);
}

std::string hash_of_inputs(const Inputs& inputs) {
  Words words{hash_of_words(inputs.arguments), inputs.standard_input.hash};
  for (const InputFile& input : inputs.copied) append(words, {input.name, input.file.hash});
  for (const Snapshot& file : inputs.shared) append(words, {file.source, file.hash});
  return hash_of_words(words);
}

/// Those in the workload's own folders. Headers of the system and of heddle are on every machine.
std::map<std::string, Snapshot> snapshot_sources(const Workload& workload, const CudaProgram& program) {
  if (program.digest.empty()) return {};
  const fs::path home = fs::absolute(fs::path(workload.folder) / ".");
  Words folders{fs::canonical(home) / ""};
  for (const std::string& file : workload.target.files)
    folders.push_back(fs::canonical((home / file).parent_path()) / "");
  for (const std::string& folder : workload.target.include_directories)
    folders.push_back(fs::weakly_canonical(home / folder) / "");

  std::map<std::string, Snapshot> sources;
  for (const std::string& input : inputs_of(program)) {
    const std::string path = fs::path(input).lexically_normal();
    const auto holds_it = [&](const std::string& folder) { return path.starts_with(folder); };
    if (std::ranges::any_of(folders, holds_it) && fs::file_size(input) <= kMaxQuotedFileBytes)
      sources[path] = take_snapshot(input);
  }
  return sources;
}

auto blame_on(const Workload& workload, const auto& action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    model::refuse(workload.place, error.what());
  }
}

}  // namespace

PointMaker::PointMaker(Workload workload, std::string build)
    : workload_(std::move(workload)),
      build_(std::move(build)),
      inputs_(blame_on(workload_, [&] { return find_inputs(workload_); })) {}

Point PointMaker::at(const model::Config& config, const Words& libraries) {
  const model::ConfigSchema schema(config);
  Variant& variant =
      variants_[fmt::format("{} {} {} {}", hash_of_keys(schema, "compiler."), config.cpu.tracing,
                            config.sm.warp_width, hash_of_words(libraries))];
  if (!variant.job) variant = blame_on(workload_, [&] { return prepare(config, libraries); });
  return {.key = hash_of(variant.identity + hash_of_keys(schema, "")).substr(0, kKeyDigits),
          .job = variant.job,
          .config = config};
}

PointMaker::Variant PointMaker::prepare(const model::Config& config, const Words& libraries) const {
  std::vector<Snapshot> verilated_blocks;
  Words verilog;  // a library is named after all that it was built from
  for (const std::string& library : libraries) {
    verilated_blocks.push_back(library.empty() ? Snapshot{} : take_snapshot(library));
    verilog.push_back(fs::path(library).filename());
  }

  CudaSources target = workload_.target;
  target.fit_to(config);
  const CudaProgram program = prepare_target(target, config.compiler, workload_.folder);
  const auto job = std::make_shared<const Job>(Job{.build = build_,
                                                   .target = target,
                                                   .program = take_snapshot(program.executable),
                                                   .compiler = program.compiler,
                                                   .sources = snapshot_sources(workload_, program),
                                                   .arguments = inputs_.arguments,
                                                   .inputs = inputs_.copied,
                                                   .shared = inputs_.shared,
                                                   .standard_input = inputs_.standard_input,
                                                   .limits = workload_.limits,
                                                   .verilated_blocks = verilated_blocks});
  // A compiler need not give the same bytes twice. A ready-made program may look beside itself.
  const std::string content =
      program.digest.empty() ? job->program.source + job->program.hash : program.digest;
  // The time limit is left out: it changes no result that is kept.
  return {.job = job,
          .identity = hash_of_words({build_, content, hash_of_inputs(inputs_), hash_of_words(verilog),
                                     std::to_string(job->limits.max_cycles) + workload_.fingerprint})};
}

}  // namespace heddle::cli
