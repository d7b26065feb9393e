// The only file that sees CLI11, which is slow to compile.
#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <csignal>
#include <optional>
#include <string_view>

#include "cli/commands/commands.h"
#include "cli/report/text.h"
#include "cli/sweep/task.h"
#include "cli/terminal.h"
#include "model/system/wording.h"

namespace heddle::cli {
namespace {

void add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                    const char* placeholder, const char* help) {
  command.add_option(name, values, help)->allow_extra_args(false)->type_name(placeholder);
}

void add_config_options(CLI::App& command, model::ConfigRequest& request) {
  command
      .add_option("-c", request.machine,
                  "A bundled machine or a TOML file (default: " + request.machine + ")")
      ->type_name("MACHINE");
  add_repeatable(command, "-s", request.overrides, "KEY=VALUE", "Override a config key");
}

/// CLI11 would take "010" as octal, and a number past the range as the largest.
std::optional<uint64_t> parse_number(std::string_view text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

uint64_t parse_count(const std::string& option, const std::string& text) {
  if (const uint64_t count = parse_number(text).value_or(0); count > 0) return count;
  throw std::runtime_error(option + " must be a whole number from 1 up, not '" + text + "'");
}

model::TraceWindow parse_window(const std::string& text) {
  const size_t colon = text.find(':');
  const bool is_count = colon == std::string::npos;
  const std::optional<uint64_t> begin = is_count ? 0 : parse_number(text.substr(0, colon));
  const std::optional<uint64_t> end = parse_number(is_count ? text : text.substr(colon + 1));
  if (begin && end && *begin < *end) return {*begin, *end, is_count};
  throw std::runtime_error("--trace takes a count of cycles, or BEGIN:END with BEGIN the smaller, not '" +
                           text + "'");
}

ptx::Dim3 parse_dimensions(const std::string& option, const std::string& text) {
  const std::vector<std::string> parts = model::split(text, ',');
  ptx::Dim3 size;
  bool is_valid = !parts.empty() && parts.size() <= 3;
  for (size_t axis = 0; is_valid && axis < parts.size(); ++axis) {
    const uint64_t count = parse_number(model::trim(parts[axis])).value_or(0);
    is_valid = count > 0 && count <= UINT32_MAX;
    size[axis] = count;
  }
  if (is_valid) return size;
  throw std::runtime_error(option + " takes X, X,Y or X,Y,Z, each from 1 up, not '" + text + "'");
}

uint32_t parse_bytes(const std::string& option, const std::string& text) {
  if (const uint64_t bytes = parse_number(text).value_or(UINT64_MAX); bytes <= UINT32_MAX) return bytes;
  throw std::runtime_error(option + " must be a number of bytes, not '" + text + "'");
}

/// Those for a program's sources and its run.
void add_program_options(CLI::App& command, RunRequest& request) {
  add_repeatable(command, "-I", request.target.include_directories, "DIR", "Look for headers there");
  add_repeatable(command, "-D", request.target.definitions, "NAME[=VALUE]", "Define a macro");
  command
      .add_option_function<std::string>(
          "--max-cycles",
          [&](const std::string& text) { request.max_cycles = parse_count("--max-cycles", text); },
          "Stop when the kernels have run this long")
      ->type_name("N");
}

void add_target(CLI::App& command, RunRequest& request) {
  command.add_option("TARGET", request.target.files, "Source files, an executable, or a bundled workload")
      ->required()
      ->type_name("");
}

void add_output_folder(CLI::App& command, std::string& folder, const std::string& contents) {
  command.add_option("-o", folder, "Where " + contents + " go (default: " + folder + ")")->type_name("DIR");
}

void add_parallelism(CLI::App& command, std::optional<size_t>& at_once, const char* help) {
  command
      .add_option_function<std::string>(
          "-j", [&](const std::string& text) { at_once = parse_count("-j", text); }, help)
      ->type_name("N");
}

/// Each example is the words after the subcommand's name.
void add_examples(CLI::App& command, const std::string& remark, std::initializer_list<const char*> examples) {
  Lines lines{"Examples:"};
  for (const char* example : examples) lines.push_back(join({"  heddle", command.get_name(), example}, " "));
  command.footer((remark.empty() ? "" : remark + "\n\n") + join(lines, "\n"));
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
  CLI::App& command = *app.add_subcommand("run", "Simulate a program, and say why it stalls");
  add_target(command, options);
  add_config_options(command, options.config);
  add_output_folder(command, options.output, "result.json and report.html");
  add_program_options(command, options);
  command.add_flag("--functional", options.functional, "Compute results and counts, but no time");
  command
      .add_option_function<std::string>(
          "--trace", [&](const std::string& text) { options.trace = parse_window(text); },
          "Write trace.json for Perfetto: N cycles from the first launch, or those from BEGIN to END")
      ->type_name("N|BEGIN:END")
      ->excludes("--functional");
  add_examples(command, "What follows -- goes to the program.",
               {"spmv", "-c v100 -s sm.scheduler=lrr bfs.cu -- graph.txt", "-c gen9 ./opencl_program"});
  return &command;
}

CLI::App* add_advise(CLI::App& app, AdviseOptions& options) {
  CLI::App& command =
      *app.add_subcommand("advise", "Find the changes that speed a program up, and their costs");
  add_target(command, options);
  add_config_options(command, options.config);
  add_output_folder(command, options.output, "advice.json, report.html and the trials");
  add_program_options(command, options);
  add_repeatable(command, "--input", options.inputs, "PATH",
                 "A file or folder that it reads, and no argument names");
  add_parallelism(command, options.at_once, "Trials at a time (default: one for each core)");
  add_examples(command, "What follows -- goes to the program.",
               {"divergence", "-c kepler bfs.cu -- graph.txt"});
  return &command;
}

CLI::App* add_opt(CLI::App& app, OptOptions& options) {
  CLI::App& command =
      *app.add_subcommand("opt", "Apply the config's compiler passes to PTX, and explain them");
  command.add_option("IN", options.input, "A PTX file, as from heddle cc -ptx")->required()->type_name("");
  command.add_option("-o", options.output, "The new PTX; OUT.launch.json goes beside it")
      ->required()
      ->type_name("OUT.ptx");
  add_config_options(command, options.config);
  const auto add_shape = [&](const char* name, const char* placeholder, auto& value, auto parse,
                             const char* help) {
    command
        .add_option_function<std::string>(
            name, [&value, name, parse](const std::string& text) { value = parse(name, text); }, help)
        ->type_name(placeholder);
  };
  add_shape("--grid", "X,Y,Z", options.shape.grid, parse_dimensions,
            "The blocks of the launch (default: very many)");
  add_shape("--block", "X,Y,Z", options.shape.block, parse_dimensions,
            "The threads of a block (default: 256)");
  add_shape("--shared", "N", options.shape.dynamic_shared_bytes, parse_bytes,
            "Its bytes of dynamic shared memory (default: 0)");
  add_examples(command, "", {"k.ptx -o coarse.ptx -c pascal -s compiler.coarsen=auto"});
  return &command;
}

CLI::App* add_report(CLI::App& app, ReportOptions& options) {
  CLI::App& command = *app.add_subcommand("report", "Show a stored result, or several side by side");
  command.add_option("RESULT", options.results, "A result.json, or its folder")->required()->type_name("");
  command
      .add_option("-o", options.output,
                  "Write to a file: a page if it ends in .html, a table if in .csv, else text")
      ->type_name("FILE");
  add_examples(command, "", {"heddle-out", "before after -o comparison.html"});
  return &command;
}

CLI::App* add_sweep(CLI::App& app, SweepOptions& options) {
  CLI::App& command =
      *app.add_subcommand("sweep", "Simulate workloads on every combination of some settings");
  command.add_option("PLAN", options.plan, "A TOML file, or a bundled study")->required()->type_name("");
  command.add_option("-o", options.output, "Where results.csv, report.html and the points go")
      ->required()
      ->type_name("DIR");
  add_parallelism(command, options.at_once, "Points at a time (default: one for each core; on Slurm, all)");
  command.add_flag("--slurm", options.slurm, "Run the points as job arrays on a Slurm cluster");
  add_examples(command, "The same call again runs only the points that DIR does not have yet.",
               {"coarsening -o study", "plan.toml -o study --slurm"});
  return &command;
}

CLI::App* add_synth(CLI::App& app, SynthOptions& options) {
  CLI::App& command = *app.add_subcommand("synth", "Give a Verilog block's area, critical path and power");
  command.add_option("BLOCK", options.block, "heddle list names them")->required()->type_name("");
  command
      .add_option("TARGET", options.target.files,
                  "The program to measure power on, as for run (default: reduce)")
      ->type_name("");
  add_config_options(command, options.config);
  add_output_folder(command, options.output, "synth.json and the netlist");
  command.add_option("--liberty", options.liberty, "The cell library (default: Debian's osu018)")
      ->type_name("FILE");
  add_program_options(command, options);
  add_examples(command, "What follows -- goes to the program.",
               {"warp_manager -s sm.resource_management=warp"});
  return &command;
}

CLI::App* add_config(CLI::App& app, ConfigOptions& options) {
  CLI::App& command = *app.add_subcommand("config", "Print the resolved config as commented TOML");
  add_config_options(command, options.config);
  command.add_flag("--reference", options.reference, "Print every key, stall label and counter as Markdown")
      ->excludes("-c", "-s");
  add_examples(command, "", {"-c v100 -s gpu.sm_count=4 > small.toml"});
  return &command;
}

/// CLI11 would say only that a subcommand is required.
void check_subcommand(CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands(nullptr)) names.push_back(command->get_name());
  if (word.starts_with('-') || std::ranges::count(names, word) > 0) return;
  throw std::runtime_error("unknown command '" + word + "'; use " + model::one_of(names));
}

int dispatch(const std::vector<const char*>& words) {
  // nvcc's flags follow rules of their own. The toolkit's folder has a link to this command by that name.
  if (("/" + std::string(words.at(0))).ends_with("/nvcc"))
    return cc_command({words.begin() + 1, words.end()});
  if (words.size() > 1 && words[1] == std::string_view("cc"))
    return cc_command({words.begin() + 2, words.end()});
  if (words.size() == 5 && words[1] == std::string_view(kTaskCommand)) {  // a sweep's call, not a user's
    run_task(words[2], words[3], std::stoul(words[4]));
    return 0;
  }

  RunOptions run;
  AdviseOptions advise;
  OptOptions opt;
  SweepOptions sweep;
  SynthOptions synth;
  ReportOptions report;
  ConfigOptions config;
  CLI::App app("Runs CUDA and OpenCL programs on a cycle-level model of a GPU, and says why they stall.",
               "heddle");
  app.set_version_flag("--version", "heddle " HEDDLE_VERSION);
  app.require_subcommand(1);
  const CLI::App* const is_run = add_run(app, run);
  const CLI::App* const is_advise = add_advise(app, advise);
  app.add_subcommand("cc", "Build a CUDA program, in place of nvcc");
  const CLI::App* const is_opt = add_opt(app, opt);
  const CLI::App* const is_report = add_report(app, report);
  const CLI::App* const is_sweep = add_sweep(app, sweep);
  const CLI::App* const is_synth = add_synth(app, synth);
  const CLI::App* const is_config = add_config(app, config);
  const CLI::App* const is_list =
      app.add_subcommand("list", "List the bundled machines, workloads, studies and Verilog blocks");
  app.footer("To begin: heddle run spmv\nEach command has its own --help.");
  if (words.size() < 2) {
    print_aside(app.help());
    return kExitWrongCall;
  }
  check_subcommand(app, words[1]);

  const bool runs_program =
      words[1] == is_run->get_name() || words[1] == is_advise->get_name() || words[1] == is_synth->get_name();
  const auto ours_end = runs_program ? std::ranges::find(words, std::string_view("--")) : words.end();
  if (ours_end != words.end())
    synth.arguments = advise.arguments = run.arguments = {ours_end + 1, words.end()};
  try {
    app.parse(static_cast<int>(ours_end - words.begin()), words.data());
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    const std::string command = words[1][0] == '-' ? "" : words[1] + std::string(" ");
    throw std::runtime_error(error.what() + ("; see 'heddle " + command + "--help'"));
  }

  if (is_run->parsed()) return run_command(run);
  if (is_advise->parsed()) return advise_command(advise);
  if (is_sweep->parsed()) return sweep_command(sweep);
  if (is_opt->parsed()) opt_command(opt);
  if (is_synth->parsed()) synth_command(synth);
  if (is_report->parsed()) report_command(report);
  if (is_config->parsed()) config_command(config);
  if (is_list->parsed()) list_command();
  return 0;
}

}  // namespace

int execute(const std::vector<const char*>& words) {
  std::signal(SIGCHLD, SIG_DFL);  // if our parent ignored it, we could not wait for children
  try {
    return dispatch(words);
  } catch (const std::exception& error) {
    print_aside("heddle: " + join_lines(harmless_lines(error.what())));
    return kExitWrongCall;
  }
}

}  // namespace heddle::cli
