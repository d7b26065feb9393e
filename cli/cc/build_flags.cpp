// The flags that choose the steps of a build, their files and their tools.
#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>

#include "cli/cc/flags.h"
#include "runtime/host/files.h"

namespace heddle::cli::cc {
namespace {

using enum Takes;
using Value = const std::string&;

constexpr uint64_t kMaxOptionsFileBytes = 1 << 20;
constexpr unsigned kMaxOptionsFileDepth = 15;

template <Goal kGoal>
void aim(Call& call, Value /*none*/) {
  call.goal = kGoal;
}

template <std::string Call::* kField>
void store(Call& call, Value value) {
  call.*kField = value;
}

/// nvcc hands these to a shell, which splits them further.
template <Words Call::* kField>
void store_words(Call& call, Value value) {
  append(call.*kField, split_flags(value, "its value"));
}

void pass_on(Call& call, const Words& flags) { append(call.options.flags, flags); }

void compile_relocatable(Call& call, Value /*none*/) {
  call.goal = Goal::kCompile;
  call.options.relocatable = true;
}

void list_dependencies(Call& call, const char* flag) {
  call.goal = Goal::kDependencies;
  call.dependencies.flag = flag;
}

void set_language(Call& call, Value value) {
  call.language = static_cast<Language>(choose(value, {"cu", "c", "c++"}));
}

/// Our headers need C++11.
void set_standard(Call& call, Value value) {
  pass_on(call, {"-std=" + (value == "c++98" || value == "c++03" ? "gnu++11"
                            : value.starts_with("c++")           ? "gnu" + value.substr(1)
                                                                 : value)});
}

void optimize(Call& call, Value value) {
  if (value.empty() || value.find_first_not_of("0123456789") != std::string::npos)
    throw std::runtime_error("takes a number, not '" + value + "'");
  call.options.host_flags.push_back("-O" + value);
}

void add_linker_options(Call& call, Value value) {
  for (const std::string& word : split_flags(value, "its value"))
    append(call.options.link_flags, {"-Xlinker", word});
}

void keep(Call& call, Value /*none*/) { call.keep_directory = call.keep_directory.value_or("."); }

void read_options(Call& call, Value path) {
  if (++call.options_file_depth > kMaxOptionsFileDepth) {
    throw std::runtime_error(
        fmt::format("{} is nested too deeply: the limit is {} files", path, kMaxOptionsFileDepth));
  }
  apply_words(call, split_flags(read_file(path, kMaxOptionsFileBytes), path));
  --call.options_file_depth;
}

constexpr Flag kFlags[] = {
    {"link", "link", kNothing, aim<Goal::kLink>},
    {"run", "run", kNothing, aim<Goal::kRun>},
    {"lib", "lib", kNothing, aim<Goal::kArchive>},
    {"device-link", "dlink", kNothing, aim<Goal::kDeviceLink>},
    {"compile", "c", kNothing, aim<Goal::kCompile>},
    {"device-w", "dw", kNothing, aim<Goal::kCompile>},
    {"device-c", "dc", kNothing, compile_relocatable},
    {"ptx", "ptx", kNothing, aim<Goal::kPtx>},
    {"cuda", "cuda", kNothing, aim<Goal::kHostSource>},
    {"preprocess", "E", kNothing, aim<Goal::kPreprocess>},
    {"help", "h", kNothing, aim<Goal::kHelp>},
    {"version", "V", kNothing, aim<Goal::kVersion>},
    {"list-gpu-arch", "arch-ls", kNothing, aim<Goal::kListVirtualTargets>},
    {"list-gpu-code", "code-ls", kNothing, aim<Goal::kListRealTargets>},
    {"toolkit", "toolkit", kNothing, aim<Goal::kToolkit>},

    {"generate-dependencies", "M", kNothing, [](Call& call, Value) { list_dependencies(call, "-M"); }},
    {"generate-nonsystem-dependencies", "MM", kNothing,
     [](Call& call, Value) { list_dependencies(call, "-MM"); }},
    {"generate-dependencies-with-compile", "MD", kNothing,
     [](Call& call, Value) { call.dependencies.flag = "-MD"; }},
    {"generate-nonsystem-dependencies-with-compile", "MMD", kNothing,
     [](Call& call, Value) { call.dependencies.flag = "-MMD"; }},
    {"generate-dependency-targets", "MP", kNothing,
     [](Call& call, Value) { call.dependencies.phony_headers = true; }},
    {"dependency-output", "MF", kValue, [](Call& call, Value value) { call.dependencies.file = value; }},
    {"dependency-target-name", "MT", kValue,
     [](Call& call, Value value) { call.dependencies.target = value; }},

    {"output-file", "o", kValue, store<&Call::output>},
    {"output-directory", "odir", kValue, store<&Call::output_directory>},
    {"keep", "keep", kNothing, keep},
    {"save-temps", "save-temps", kNothing, keep},
    {"keep-dir", "keep-dir", kValue, [](Call& call, Value value) { call.keep_directory = value; }},
    {"options-file", "optf", kList, read_options},
    {"verbose", "v", kNothing, [](Call& call, Value) { call.verbose = true; }},

    {"x", "x", kValue, set_language},
    {"std", "std", kValue, set_standard},
    {"include-path", "I", kList,
     [](Call& call, Value value) { call.options.include_directories.push_back(value); }},
    {"system-include", "isystem", kList, [](Call& call, Value value) { pass_on(call, {"-isystem", value}); }},
    {"pre-include", "include", kList, [](Call& call, Value value) { pass_on(call, {"-include", value}); }},
    {"define-macro", "D", kList, [](Call& call, Value value) { pass_on(call, {"-D", value}); }},
    {"undefine-macro", "U", kList, [](Call& call, Value value) { pass_on(call, {"-U", value}); }},
    {"extended-lambda", "expt-extended-lambda", kNothing,
     [](Call& call, Value) { pass_on(call, {"-D__CUDACC_EXTENDED_LAMBDA__"}); }},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", kNothing,
     [](Call& call, Value) { pass_on(call, {"-D__CUDACC_RELAXED_CONSTEXPR__"}); }},
    {"ftemplate-depth", "ftemplate-depth", kValue,
     [](Call& call, Value value) { pass_on(call, {"-ftemplate-depth=" + value}); }},
    {"no-exceptions", "noeh", kNothing, [](Call& call, Value) { pass_on(call, {"-fno-exceptions"}); }},
    {"disable-warnings", "w", kNothing, [](Call& call, Value) { pass_on(call, {"-w"}); }},
    {"Wreorder", "Wreorder", kNothing, [](Call& call, Value) { pass_on(call, {"-Wreorder"}); }},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", kNothing,
     [](Call& call, Value) { pass_on(call, {"-Wno-deprecated-declarations"}); }},
    {"optimize", "O", kValue, optimize},
    {"debug", "g", kNothing, [](Call& call, Value) { call.options.host_flags.emplace_back("-g"); }},
    {"trace-host", "trace-host", kNothing, [](Call& call, Value) { call.options.traces_host = true; }},
    {"profile", "pg", kNothing, [](Call& call, Value) { call.host_compiler_flags.emplace_back("-pg"); }},

    {"library", "l", kList, store_words<&Call::libraries>},
    {"library-path", "L", kList,
     [](Call& call, Value value) { call.options.link_flags.push_back("-L" + value); }},
    {"shared", "shared", kNothing,
     [](Call& call, Value) { call.options.link_flags.emplace_back("-shared"); }},

    {"compiler-bindir", "ccbin", kValue, [](Call& call, Value value) { call.options.host_compiler = value; }},
    {"archiver-binary", "arbin", kValue, store<&Call::archiver>},
    {"compiler-options", "Xcompiler", kList, store_words<&Call::host_compiler_flags>},
    {"linker-options", "Xlinker", kList, add_linker_options},
    {"archive-options", "Xarchive", kList, store_words<&Call::archiver_flags>},
    {"run-args", "run-args", kList, store_words<&Call::run_arguments>},
};

}  // namespace

std::span<const Flag> build_flags() { return kFlags; }

}  // namespace heddle::cli::cc
