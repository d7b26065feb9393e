#include "cli/rtl/synthesis.h"

#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "cli/report/text.h"
#include "cli/resources.h"
#include "cli/rtl/verilog.h"
#include "cli/terminal.h"
#include "model/system/wording.h"
#include "runtime/host/cache.h"
#include "runtime/host/files.h"
#include "runtime/host/process.h"
#include "runtime/host/temporary_folder.h"
#include "runtime/host/words.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* kDefaultLiberty = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";
constexpr uint64_t kMaxLibertyBytes = uint64_t{1} << 30;
constexpr uint64_t kMaxScriptBytes = 1 << 20;

std::string script(const std::string& name) { return rtl_directory() + "/scripts/" + name; }

std::string find_liberty(const std::string& named) {
  if (!named.empty()) return fs::absolute(named);
  if (is_regular_file(kDefaultLiberty)) return kDefaultLiberty;
  throw std::runtime_error(
      "synthesis needs a cell library; install the package qflow-tech-osu018, or name your own");
}

void run_script(const Words& arguments, const Words& parameters, const std::string& folder) {
  const TemporaryFolder workspace(cache_folder("synthesis"), kCacheRole);
  const std::string draft = workspace.path() + "/output";
  Words command{script("synthesize")};
  for (const Words& words : {arguments, {draft}, parameters}) append(command, words);
  const Captured tool = run_captured({command});
  if (tool.exit.code != 0) throw std::runtime_error(std::string(model::trim(tool.output)));
  std::error_code another_was_faster;
  fs::rename(draft, folder, another_was_faster);
}

}  // namespace

Synthesis synthesize(rtl::Block block, const model::Config& config, const std::string& liberty) {
  const std::string name = rtl::name_of(block), directory = verilog_directory(config);
  std::string identity = identify_tool("yosys", "yosys", "synthesis");
  identity += identify_tool("sta", "opensta", "synthesis");
  Synthesis synthesis{
      .design = rtl::design_of(block, config), .liberty = find_liberty(liberty), .folder = ""};
  Words parameters;
  for (const auto& [parameter, value] : synthesis.design.parameters)
    parameters.push_back(fmt::format("{}={}", parameter, value));
  identity += join(parameters, " ") + read_verilog(directory, block) +
              hash_of(read_file(synthesis.liberty, kMaxLibertyBytes));
  for (const char* file : {"synthesize", "common.sh", "map.ys", "map.abc", "measure.tcl"})
    identity += read_file(script(file), kMaxScriptBytes);

  synthesis.folder = fmt::format("{}/{}-{}", cache_folder("synthesis"), name, hash_of(identity));
  const std::string path = synthesis.folder + "/figures.json";
  if (!is_regular_file(path)) {
    print_aside(fmt::format("heddle: synthesising {} with {}\n", name, join(parameters, " ")));
    run_script({"--rtl", directory, "--liberty", synthesis.liberty, name}, parameters, synthesis.folder);
  }
  const Json figures = Json::parse(read_file(path, kMaxScriptBytes));
  figures.at("area_um2").get_to(synthesis.area_um2);
  figures.at("gate_equivalents").get_to(synthesis.gate_equivalents);
  figures.at("cells").get_to(synthesis.cells);
  figures.at("flip_flops").get_to(synthesis.flip_flops);
  figures.at("critical_path_ns").get_to(synthesis.critical_path_ns);
  figures.at("critical_path_from").get_to(synthesis.critical_path_from);
  figures.at("critical_path_to").get_to(synthesis.critical_path_to);
  figures.at("leakage_mw").get_to(synthesis.leakage_mw);
  figures.at("clock_pj_per_cycle").get_to(synthesis.clock_pj_per_cycle);
  return synthesis;
}

rtl::Block block_named(const std::string& name) {
  Words names;
  for (const rtl::Block block : rtl::kBlocks) {
    if (names.emplace_back(rtl::name_of(block)) == model::lower_case(name)) return block;
  }
  throw std::runtime_error(fmt::format("there is no block '{}'; use {}", name, model::one_of(names)));
}

std::string to_json(const Synthesis& synthesis, const model::Config& config) {
  Json parameters;
  for (const auto& [name, value] : synthesis.design.parameters) parameters[name] = value;
  Json json{{"synth_format", 1},
            {"block", rtl::name_of(synthesis.design.block)},
            {"machine", config.gpu.name},
            {"parameters", parameters},
            {"instances_per_sm", synthesis.design.instances_per_sm},
            {"liberty", synthesis.liberty},
            {"area_um2", synthesis.area_um2},
            {"gate_equivalents", synthesis.gate_equivalents},
            {"cells", synthesis.cells},
            {"flip_flops", synthesis.flip_flops},
            {"critical_path_ns", synthesis.critical_path_ns},
            {"critical_path_from", synthesis.critical_path_from},
            {"critical_path_to", synthesis.critical_path_to},
            {"leakage_mw", synthesis.leakage_mw},
            {"clock_pj_per_cycle", synthesis.clock_pj_per_cycle}};
  if (const std::optional<Synthesis::Power>& power = synthesis.power) {
    json.update({{"power_mw", power->power_mw},
                 {"energy_pj_per_cycle", power->energy_pj_per_cycle},
                 {"mean_activity", power->mean_activity},
                 {"workload", power->workload},
                 {"workload_cycles", power->cycles}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace heddle::cli
