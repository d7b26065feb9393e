#include "cli/cuda_compiler.h"

#include <cstdint>
#include <cstdio>
#include <stdexcept>

#include "cli/compile/dependencies.h"
#include "cli/compile/program_cache.h"
#include "cli/compile/recipe.h"
#include "cli/files.h"

namespace heddle::cli {
namespace {

/// Returns the files that the step read.
Paths run_step(const Step& step) {
  const Captured tool = run_captured(step.command);
  std::fwrite(tool.output.data(), 1, tool.output.size(), stderr);
  if (tool.exit.code != 0) throw std::runtime_error(step.failure);
  if (!step.text_output.empty()) write_file(step.text_output, read_file(step.text_output, UINT64_MAX) + '\0');
  if (step.dependency_file.empty()) return {};
  return parse_dependency_file(read_file(step.dependency_file, UINT64_MAX));
}

CudaProgram build(const Recipe& recipe, const ProgramCache& cache) {
  const std::string compiler = recipe.toolchain().name_and_version();
  const Workspace workspace = cache.workspace();
  const CudaProgram built{workspace.folder() + "/program", compiler};

  Paths inputs;
  for (const Step& step : recipe.compile_steps(workspace.folder())) inputs.merge(run_step(step));
  const Paths vacant = vacant_header_paths(inputs, recipe.header_folders());

  inputs.merge(run_step(recipe.link_step(workspace.folder(), built.executable)));
  inputs.insert({recipe.toolchain().clang, recipe.toolchain().libclc});
  // The runtime library is loaded afresh by each run, so a new one needs no new program.
  std::erase_if(inputs, [&](const std::string& path) {
    return path == recipe.runtime_library() || path.starts_with(workspace.folder());
  });
  return cache.store(workspace, built, inputs, vacant);
}

}  // namespace

bool is_source_file(const std::string& path) { return language_of(path).has_value(); }

CudaProgram compile_cuda(const CudaSources& sources, const model::CompilerConfig& config) {
  const Recipe recipe(sources, config);
  const ProgramCache cache(recipe.identity(), recipe.program_name());
  if (const auto program = cache.find()) return *program;
  return build(recipe, cache);
}

}  // namespace heddle::cli
