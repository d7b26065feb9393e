#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.h"
#include "cli/report/text.h"
#include "cli/resources.h"
#include "cli/terminal.h"
#include "ptx/ir/limits.h"
#include "ptx/ir/parser.h"
#include "ptx/ir/printer.h"
#include "ptx/link/names.h"
#include "ptx/passes/footprint.h"
#include "ptx/passes/pass.h"
#include "runtime/device/kernel.h"
#include "runtime/device/target.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

std::string launch_path(const std::string& output) {
  return (output.ends_with(".ptx") ? output.substr(0, output.size() - 4) : output) + ".launch.json";
}

Json to_json(const ptx::LaunchShape& shape) {
  return {{"grid", {shape.grid.x, shape.grid.y, shape.grid.z}},
          {"block", {shape.block.x, shape.block.y, shape.block.z}},
          {"shared_bytes", shape.dynamic_shared_bytes}};
}

Json to_json(const std::string& kernel, const ptx::LaunchShape& original, const ptx::Launch& launch,
             const ptx::Rewrite& rewrite) {
  Json entry{{"name", kernel}};
  entry.update(to_json(launch.shape));
  entry["added_arguments"] = launch.added_arguments;
  entry["original"] = to_json(original);
  entry["passes"] = Json::array();
  for (const auto& [name, applied, reason] : rewrite.reports)
    entry["passes"].push_back({{"name", name}, {"applied", applied}, {"reason", reason}});
  return entry;
}

std::string in_words(const ptx::LaunchShape& shape) {
  return fmt::format("grid {}, block {}{}", runtime::to_string(shape.grid), runtime::to_string(shape.block),
                     shape.dynamic_shared_bytes > 0
                         ? fmt::format(", {} bytes of dynamic shared memory", shape.dynamic_shared_bytes)
                         : "");
}

/// Passes keep an instruction that the model lacks, and a malformed one, but cannot weigh it.
Lines unsupported_code(const ptx::ir::Function& kernel, const ptx::Pass::Context& context) {
  try {
    Lines messages = ptx::assemble(kernel, context).messages;
    std::erase_if(messages,
                  [](const std::string& each) { return !each.starts_with("unsupported instruction"); });
    for (std::string& message : messages) message.insert(0, "warning: ");
    return messages;
  } catch (const std::runtime_error& error) {
    return {fmt::format("warning: the model could not run it: {}", error.what())};
  }
}

Lines describe(const std::string& kernel, const ptx::Launch& launch, const ptx::Rewrite& rewrite,
               const Lines& explanation) {
  Lines lines{kernel};
  for (const auto& [name, applied, reason] : rewrite.reports)
    lines.push_back(fmt::format("  {}: {}{}", name, applied ? "" : "left alone: ", reason));
  if (rewrite.kernel) lines.push_back("  Launch it with " + in_words(launch.shape));
  for (const uint32_t argument : launch.added_arguments)
    lines.back() += fmt::format(", then a 32-bit argument of {}", argument);
  for (const std::string& line : explanation) lines.push_back("    " + line);
  return lines;
}

}  // namespace

void opt_command(const OptOptions& options) {
  const model::Config config = model::load_config(options.config, machine_directory());
  runtime::check_dimensions("the launch", options.shape, config);
  if (options.shape.dynamic_shared_bytes > config.scratchpad.bytes)
    throw std::runtime_error(
        fmt::format("--shared exceeds the {} bytes that an SM has", config.scratchpad.bytes));
  if (options.output.empty()) throw std::runtime_error("-o needs the name of a file");
  const std::string launches_path = launch_path(options.output);
  for (const std::string& path : {options.output, launches_path}) {
    std::error_code ignored;
    if (fs::equivalent(options.input, path, ignored))
      throw std::runtime_error(fmt::format("{} is the input; choose another name with -o", path));
  }
  ptx::ir::Module module = ptx::ir::parse(read_file(options.input, ptx::ir::kMaxTextBytes), options.input);

  Lines lines{fmt::format("For {}, with {}", config.gpu.name, in_words(options.shape))};
  if (runtime::passes_of(config).empty())
    lines.emplace_back("The config turns on no pass; try -s compiler.coarsen=auto");
  Json kernels = Json::array();
  for (ptx::ir::Function& kernel : module.functions) {
    if (!kernel.is_kernel || !kernel.is_defined()) continue;
    const std::string name = ptx::demangle(kernel.name);
    ptx::Launch launch{options.shape};
    const ptx::Target target = runtime::target_of(config, name);
    Lines explanation = unsupported_code(kernel, {module, target});
    const ptx::Rewrite rewrite =
        ptx::run_passes(runtime::passes_of(config), kernel, launch, {module, target, &explanation});
    if (rewrite.kernel) kernel = *rewrite.kernel;
    kernels.push_back(to_json(kernel.name, options.shape, launch, rewrite));
    lines.emplace_back();
    append(lines, describe(name, launch, rewrite, explanation));
  }

  write_file(options.output, ptx::ir::print(module));
  write_file(
      launches_path,
      Json{{"format", 1}, {"kernels", kernels}}.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  append(lines, {"", fmt::format("Wrote {} and {}", options.output, launches_path)});
  print(join_lines(harmless_lines(join_lines(lines))));
}

}  // namespace heddle::cli
