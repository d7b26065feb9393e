#include "cli/cc/build.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <stdexcept>

#include "cli/cc/host_tools.h"
#include "cli/compile/clang_front_end.h"
#include "cli/terminal.h"
#include "model/system/wording.h"
#include "runtime/host/files.h"
#include "runtime/host/temporary_folder.h"

namespace heddle::cli::cc {
namespace {

namespace fs = std::filesystem;

bool is_for_linker(const std::string& path) {
  const std::string ending = fs::path(path).extension();
  return std::ranges::count(Words{".o", ".obj", ".a", ".lib", ".so"}, ending) > 0 ||
         path.find(".so.") != std::string::npos;
}

Language language_in(const Call& call, const std::string& source) {
  if (call.language) return *call.language;
  if (source.ends_with(".ii")) return Language::kCxx;
  if (const std::optional<Language> language = language_of(source)) return *language;
  throw std::runtime_error(source + " is no CUDA, C or C++ source, object or library; -x names a language");
}

/// C++ that any host compiler turns into the code of that assembly.
std::string as_host_source(const std::string& assembly) {
  std::string source = "__asm__(\n";
  for (const std::string& line : model::split(assembly, '\n'))
    source += "R\"heddle(" + line + ")heddle\" \"\\n\"\n";
  return source + "\".text\");\n";
}

class Build {
 public:
  explicit Build(const Call& call) : call_(call), runner_({.echoes = call.verbose}) {
    if (call.inputs.empty()) throw std::runtime_error("there is no input file; see 'heddle cc --help'");
    for (const std::string& input : call.inputs) {
      if (!fs::exists(input)) throw std::runtime_error("there is no file " + input);
    }
  }

  int run() {
    switch (call_.goal) {
      case Goal::kRun:
        return run_program(link());
      case Goal::kLink:
        link();
        break;
      case Goal::kArchive:
        archive();
        break;
      case Goal::kDeviceLink:
        link_device_code();
        break;
      default:
        translate_each();
    }
    return 0;
  }

 private:
  /// The file that -o names, or else one of this name.
  std::string output_or(const std::string& name) const {
    std::string output =
        !call_.output.empty() ? call_.output : (fs::path(call_.output_directory) / name).string();
    std::error_code absent;
    for (const std::string& input : call_.inputs) {
      if (fs::equivalent(input, output, absent))
        throw std::runtime_error("the output would overwrite " + input);
    }
    return output;
  }

  static std::string renamed(const std::string& source, const char* ending) {
    return fs::path(source).filename().replace_extension(ending);
  }

  Unit unit_of(const std::string& source) {
    return {source, language_in(call_, source), fmt::format("{}/{}", scratch_.path(), unit_count_++)};
  }

  /// `object` is the target of the source's rule, unless -MT names one.
  ClangFrontEnd front_end_for(const Unit& unit, const std::string& object) const {
    CompileOptions options = compile_options(call_, unit.language);
    const DependencyRequest& rule = call_.dependencies;
    if (rule.flag.empty()) return ClangFrontEnd(options);
    append(options.host_flags, {rule.flag, "-MT", rule.target.empty() ? object : rule.target});
    if (rule.phony_headers) options.host_flags.emplace_back("-MP");
    if (call_.goal != Goal::kDependencies) {
      append(options.host_flags,
             {"-MF", rule.file.empty() ? fs::path(object).replace_extension(".d").string() : rule.file});
    }
    return ClangFrontEnd(options);
  }

  void compile(const Unit& unit, const std::string& rule_target) {
    front_end_for(unit, rule_target).compile(unit, runner_);
    if (!call_.keep_directory || unit.language != Language::kCuda) return;
    const std::string ptx = read_file(unit.ptx(), UINT64_MAX);
    write_file(fs::path(*call_.keep_directory) / renamed(unit.source, ".ptx"), ptx.substr(0, ptx.find('\0')));
  }

  /// The inputs, with an object in the place of each source.
  Words objects_for(const std::string& output) {
    Words objects = call_.inputs;
    for (std::string& input : objects) {
      if (is_for_linker(input)) continue;
      const Unit unit = unit_of(input);
      compile(unit, output);
      input = unit.output;
    }
    return objects;
  }

  std::string link() {
    const ClangFrontEnd linker(link_options(call_));
    std::string output = output_or("a.out");
    Words inputs{"-Wl,--start-group"};  // under nvcc, the order of archives does not matter
    append(inputs, objects_for(output));
    inputs.emplace_back("-Wl,--end-group");
    linker.link(inputs, output, runner_);
    return output;
  }

  int run_program(const std::string& executable) const {
    Command command{{fs::absolute(executable)}};
    append(command.arguments, call_.run_arguments);
    return Process(command, {}).wait().code;
  }

  void archive() {
    const std::string output = output_or("a.a");
    Words command{call_.archiver, "qcs"};
    append(command, call_.archiver_flags);
    command.push_back(output);
    append(command, objects_for(output));
    fs::remove(output);
    runner_.run(command, "cannot make the archive " + output);
  }

  /// The runtime links device code as it loads it, so the object that makefiles expect is empty.
  void link_device_code() {
    Unit nothing{scratch_.path() + "/device_link.c", Language::kC, scratch_.path() + "/device_link"};
    write_file(nothing.source, "");
    nothing.output = output_or("a_dlink.o");
    ClangFrontEnd({}).compile(nothing, runner_);
  }

  void translate_each() {
    Words sources = call_.inputs;
    std::erase_if(sources, is_for_linker);
    const bool prints = call_.goal == Goal::kPreprocess || call_.goal == Goal::kDependencies;
    if (sources.size() > 1 && !call_.output.empty() && !prints)
      throw std::runtime_error("-o names one file, but each source gives one of its own");
    std::string text;
    for (const std::string& source : sources) {
      if (prints) {
        text += text_of(unit_of(source));
      } else {
        translate(unit_of(source));
      }
    }
    if (prints)
      deliver(text, call_.goal == Goal::kDependencies && call_.output.empty() ? call_.dependencies.file
                                                                              : output_or(""));
  }

  std::string text_of(const Unit& unit) {
    const ClangFrontEnd clang =
        front_end_for(unit, fs::path(call_.output_directory) / renamed(unit.source, ".o"));
    if (call_.goal == Goal::kPreprocess) {
      clang.preprocess(unit, runner_);
    } else {
      clang.list_dependencies(unit, runner_);
    }
    return read_file(unit.output, UINT64_MAX);
  }

  void translate(Unit unit) {
    if (call_.goal == Goal::kCompile) {
      unit.output = output_or(renamed(unit.source, ".o"));
      return compile(unit, unit.output);
    }
    if (unit.language != Language::kCuda)
      throw std::runtime_error(unit.source + " is not CUDA; -x cu makes it so");
    const bool wants_ptx = call_.goal == Goal::kPtx;
    const std::string output = output_or(renamed(unit.source, wants_ptx ? ".ptx" : ".cu.cpp.ii"));
    const ClangFrontEnd clang = front_end_for(unit, output);
    if (wants_ptx) return deliver(clang.ptx_of(unit, runner_), output);
    clang.compile_to_assembly(unit, runner_);
    deliver(as_host_source(read_file(unit.output, UINT64_MAX)), output);
  }

  /// No name, a folder's or "-" means standard output.
  static void deliver(const std::string& text, const std::string& output) {
    if (output.empty() || output.ends_with('/') || output == "-" || output == "/dev/stdout")
      return print(text);
    if (output != "/dev/null") write_file(output, text);
  }

  const Call& call_;
  ToolRunner runner_;
  TemporaryFolder scratch_;
  unsigned unit_count_ = 0;
};

}  // namespace

int build(const Call& call) { return Build(call).run(); }

}  // namespace heddle::cli::cc
