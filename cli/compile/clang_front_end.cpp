#include "cli/compile/clang_front_end.h"

#include <cstdint>

#include "cli/compile/clang_flags.h"
#include "cli/resources.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

/// clang keeps the host's stand-ins for device variables to their unit, but other units may name them. (Its
/// own relocatable mode splits a static variable in two if device code uses it before the host does.)
void export_variables(const Unit& unit, const PtxNames& names, ToolRunner& runner) {
  Words command{"objcopy"};
  for (const std::string& name : names.variables)
    append(command, {"--globalize-symbol=" + name, "--weaken-symbol=" + name});
  if (command.size() == 1) return;
  command.push_back(unit.output);
  runner.run(command, "cannot export the device variables of " + unit.source);
}

}  // namespace

Words ClangFrontEnd::device_command() const {
  Words command{toolchain_.clang};
  for (const Words& part :
       {clang_base_flags(), clang_language_flags(Language::kCuda, options_.architecture),
        clang_device_flags(options_.architecture, toolchain_.libclc), preprocessor_flags(options_),
        flags_for(Language::kCuda, options_.device_flags), flags_for(Language::kCuda, options_.flags)}) {
    append(command, part);
  }
  return command;
}

Words ClangFrontEnd::host_command(Language language) const {
  Words command{options_.host_compiler, language == Language::kC ? "-xc" : "-xc++"};
  if (language == Language::kCuda || options_.host_compiler.empty()) {
    // Hand-made random generators overflow, and survive that under gcc.
    command = {toolchain_.clang, "--cuda-host-only", "-fwrapv"};
    append(command, clang_base_flags());
    append(command, clang_language_flags(language, options_.architecture));
  }
  append(command, preprocessor_flags(options_));
  append(command, flags_for(language, options_.host_flags));
  append(command, flags_for(language, options_.flags));
  if (options_.traces_host) {
    const bool is_clang =
        command.front() == toolchain_.clang ||
        run_captured({{command.front(), "--version"}}).output.find("clang") != std::string::npos;
    append(command, host_tracing_flags(is_clang));
  }
  return command;
}

Words ClangFrontEnd::link_command(const Words& inputs) const {
  Words command{options_.host_compiler, "-pthread"};
  if (options_.host_compiler.empty()) {
    command = {toolchain_.clang};
    append(command, clang_base_flags());
  }
#ifdef __SANITIZE_ADDRESS__
  // Our runtime library needs it, and it must be loaded first.
  command.emplace_back("-Wl,--push-state,--no-as-needed,-lasan,--pop-state");
#endif
  append(command, inputs);
  append(command, {runtime_library(), "-Xlinker", "-rpath", "-Xlinker", library_directory()});
  append(command, options_.link_flags);
  return command;
}

Words ClangFrontEnd::identity() const {
  Words words = link_command({});
  append(words, device_command());
  for (const Language language : {Language::kCuda, Language::kC, Language::kCxx})
    append(words, host_command(language));
  return words;
}

/// For programs that nvcc takes and clang does not.
static std::string advice_on(const std::string& errors) {
  constexpr std::pair<const char*, const char*> kKnown[] = {
      {"initialization is not supported for __shared__", "skips the constructor of a __shared__ variable"},
      {"reference to __host__ function",
       "lets a __host__ __device__ function that no kernel uses call a host function"},
      {"Undefined external symbol", "converts between 128-bit integers and floating point"}};
  for (const auto& [symptom, what_nvcc_does] : kKnown) {
    if (errors.find(symptom) != std::string::npos)
      return std::string("heddle: unlike clang, nvcc ") + what_nvcc_does +
             "; if that is the cause, try -s compiler.frontend=nvcc\n";
  }
  return {};
}

void ClangFrontEnd::run_pass(Job& job, Words command, const Words& action, const std::string& output) const {
  const std::string dependency_file = output + ".d";
  append(command, action);
  if (options_.tracks_inputs) append(command, {"-MD", "-MT", "output", "-MF", dependency_file});
  append(command, {job.unit.source, "-o", output});

  Captured tool;
  do {
    Words mended = command;
    append(mended, job.mends.flags());
    tool = job.runner.attempt(mended);
  } while (tool.exit.code != 0 && job.unit.language == Language::kCuda && job.mends.learn_from(tool.output));
  if (tool.exit.code != 0) tool.output += advice_on(tool.output);
  job.runner.conclude(tool, job.unit.source + " does not compile");
  if (options_.tracks_inputs) job.inputs.merge(read_dependency_file(dependency_file));
}

std::string ClangFrontEnd::generate_ptx(Job& job) const {
  run_pass(job, device_command(), {"-S"}, job.unit.ptx());
  return edit_ptx(read_file(job.unit.ptx(), UINT64_MAX), "the PTX of " + job.unit.source, options_.edits,
                  options_.relocatable);
}

void ClangFrontEnd::generate_host_code(Job& job, const char* action) const {
  Words flags{action};
  if (job.unit.language == Language::kCuda) {
    write_file(job.unit.ptx(), generate_ptx(job) + '\0');  // clang embeds it with no length
    append(flags, {"-fno-addrsig", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", job.unit.ptx()});
  }
  run_pass(job, host_command(job.unit.language), flags, job.unit.output);
}

Paths ClangFrontEnd::compile(const Unit& unit, ToolRunner& runner) const {
  Job job{unit, runner};
  generate_host_code(job, "-c");
  if (options_.relocatable && unit.language == Language::kCuda)
    export_variables(unit, device_names(unit), runner);
  return job.inputs;
}

void ClangFrontEnd::preprocess(const Unit& unit, ToolRunner& runner) const {
  Job job{unit, runner};
  run_pass(job, unit.language == Language::kCuda ? device_command() : host_command(unit.language), {"-E"},
           unit.output);
}

void ClangFrontEnd::list_dependencies(const Unit& unit, ToolRunner& runner) const {
  Job job{unit, runner};
  run_pass(job, host_command(unit.language), {}, unit.output);
}

std::string ClangFrontEnd::ptx_of(const Unit& unit, ToolRunner& runner) const {
  Job job{unit, runner};
  return generate_ptx(job);
}

void ClangFrontEnd::compile_to_assembly(const Unit& unit, ToolRunner& runner) const {
  Job job{unit, runner};
  generate_host_code(job, "-S");
}

Paths ClangFrontEnd::link(const Words& inputs, const std::string& output, ToolRunner& runner) const {
  const std::string dependency_file = output + ".d";
  const bool tracks = options_.tracks_inputs && !options_.link_flags.empty();  // they may name libraries
  Words command = link_command(inputs);
  if (tracks) append(command, {"-Xlinker", "--dependency-file=" + dependency_file});
  append(command, {"-o", output});
  runner.run(command, "the program does not link");
  return tracks ? read_dependency_file(dependency_file) : Paths{};
}

PtxNames ClangFrontEnd::device_names(const Unit& unit) const {
  return names_in_ptx(read_file(unit.ptx(), UINT64_MAX), "the PTX of " + unit.source);
}

}  // namespace heddle::cli
