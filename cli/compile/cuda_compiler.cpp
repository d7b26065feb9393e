#include "cli/compile/cuda_compiler.h"

#include "cli/compile/dependencies.h"
#include "cli/compile/program_cache.h"
#include "cli/compile/recipe.h"
#include "cli/resources.h"

namespace heddle::cli {
namespace {

CudaProgram build(const Recipe& recipe, const ProgramCache& cache) {
  const std::string compiler = recipe.front_end().name_and_version();
  const Workspace workspace = cache.workspace();
  const CudaProgram built{workspace.folder() + "/program", compiler};

  Recipe::Inputs read = recipe.build(workspace.folder(), built.executable);
  const Paths vacant = vacant_header_paths(read.compiled, recipe.header_folders());
  Paths inputs = recipe.front_end().tools();
  inputs.merge(read.compiled);
  inputs.merge(read.linked);
  // The runtime library is loaded afresh by each run, so a new one needs no new program.
  std::erase_if(inputs, [&](const std::string& path) {
    return path == runtime_library() || path.starts_with(workspace.folder());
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
