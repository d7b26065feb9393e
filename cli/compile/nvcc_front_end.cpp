#include "cli/compile/nvcc_front_end.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <stdexcept>
#include <utility>

#include "cli/elf_file.h"
#include "cli/resources.h"
#include "model/system/wording.h"
#include "runtime/binary/embedded_code.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

std::string find_nvcc() {
  if (const auto path = find_program("nvcc")) return *path;
  for (const std::string_view toolkit :
       {environment_variable("CUDA_HOME"), environment_variable("CUDA_PATH"), {"/usr/local/cuda"}}) {
    std::string path = std::string(toolkit) + "/bin/nvcc";
    if (!toolkit.empty() && is_regular_file(path)) return path;
  }
  throw std::runtime_error(
      "compiler.frontend is nvcc, which is neither on PATH nor in CUDA_HOME, CUDA_PATH or /usr/local/cuda");
}

/// Each release of nvcc drops old targets, so this is the first that it knows from `wanted` on.
unsigned supported_architecture(const std::string& nvcc, unsigned wanted) {
  constexpr std::string_view kPrefix = "compute_";
  std::set<unsigned> known;
  for (const std::string& line : model::split(run_captured({{nvcc, "--list-gpu-arch"}}).output, '\n')) {
    if (line.starts_with(kPrefix)) known.insert(std::strtoul(line.c_str() + kPrefix.size(), nullptr, 10));
  }
  const auto first = known.lower_bound(wanted);
  return first != known.end() ? *first : wanted;
}

}  // namespace

NvccFrontEnd::NvccFrontEnd(CompileOptions options) : nvcc_(find_nvcc()), options_(std::move(options)) {
  options_.architecture = supported_architecture(nvcc_, options_.architecture);
}

std::string NvccFrontEnd::name_and_version() const {
  constexpr std::string_view kLead = ", V";  // "Cuda compilation tools, release 13.0, V13.0.88"
  const std::string output = run_captured({{nvcc_, "--version"}}).output;
  const size_t lead = output.find(kLead);
  if (lead == std::string::npos) throw std::runtime_error(nvcc_ + " --version gives no version");
  const size_t begin = lead + kLead.size();
  return "nvcc " + output.substr(begin, output.find('\n', begin) - begin);
}

Words NvccFrontEnd::base_command() const {
  Words command{nvcc_, "-Wno-deprecated-gpu-targets"};
  const auto names_target = [](const std::string& flag) {
    return starts_with_any(flag, {"-arch", "--gpu-architecture", "-gencode", "--generate-code"});
  };
  // Only PTX is of use to us, but nvcc's device linker needs machine code.
  if (std::ranges::none_of(options_.flags, names_target))
    command.push_back((options_.relocatable ? "-arch=sm_" : "-arch=compute_") +
                      std::to_string(options_.architecture));
  if (options_.relocatable) command.emplace_back("-rdc=true");
  return command;
}

Words NvccFrontEnd::compile_command(Language language) const {
  // Diagnostic 20044 says that another unit's variable is taken for one of this unit's own.
  Words command = base_command();
  append(command, {"-c", "-lineinfo", "-diag-error=20044"});
  for (const std::string& folder : options_.include_directories) append(command, {"-I", folder});
  append(command, {"-I", include_directory() + "/portable"});
  const auto sets_level = [](const std::string& flag) { return flag.starts_with("-O"); };
  if (std::ranges::none_of(options_.flags, sets_level)) append(command, options_.host_flags);
  if (options_.traces_host) {
    for (const std::string& flag : host_tracing_flags(false)) command.push_back("-Xcompiler=" + flag);
  }
  append(command, flags_for(language, options_.flags));
  return command;
}

Words NvccFrontEnd::link_command(const Words& inputs) const {
  Words command = base_command();
  append(command, {"-cudart=shared", "-Xlinker=-rpath," + library_directory()});
#ifdef __SANITIZE_ADDRESS__
  append(command, {"-Xlinker=--no-as-needed,-lasan"});  // our runtime library needs it to be loaded first
#endif
  append(command, inputs);
  append(command, options_.link_flags);
  if (options_.traces_host) command.push_back("-Xlinker=" + runtime_library());
  return command;
}

Words NvccFrontEnd::identity() const {
  Words words = link_command({});
  append(words, compile_command(Language::kCuda));
  for (const char* variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"})
    words.emplace_back(environment_variable(variable));
  return words;
}

Paths NvccFrontEnd::compile(const Unit& unit, ToolRunner& runner) const {
  const std::string dependency_file = unit.stem + ".d";
  Words command = compile_command(unit.language);
  append(command, {"-MD", "-MT", "output", "-MF", dependency_file, unit.source, "-o", unit.output});
  runner.run(command, unit.source + " does not compile");
  return read_dependency_file(dependency_file);
}

Paths NvccFrontEnd::link(const Words& inputs, const std::string& output, ToolRunner& runner) const {
  const std::string dependency_file = output + ".d";
  Words command = link_command(inputs);
  append(command, {"-Xlinker=--dependency-file=" + dependency_file, "-o", output});
  runner.run(command, "the program does not link");
  Paths read = read_dependency_file(dependency_file);
  std::erase_if(read, [](const std::string& path) { return !is_regular_file(path); });  // nvcc's temporaries
  return read;
}

PtxNames NvccFrontEnd::device_names(const Unit& unit) const {
  const std::string code = ElfFile::open(unit.output).value().section(".nv_fatbin");
  const runtime::FatBinary binary(code);
  if (!binary.has_ptx()) throw runtime::NoPtx(binary);
  return names_in_ptx(binary.ptx_for(options_.architecture).text, "the PTX of " + unit.source);
}

}  // namespace heddle::cli
