#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>

#include "cli/commands/commands.h"
#include "cli/output_check.h"
#include "cli/report/table.h"
#include "cli/resources.h"
#include "cli/rtl/power.h"
#include "cli/terminal.h"
#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFigures = "synth.json";
constexpr const char* kFiguresStart = "{\n  \"synth_format\"";
constexpr std::array kReports{"netlist.v", "area.txt", "timing.txt"};
constexpr uint64_t kMaxReportBytes = uint64_t{1} << 30;

void check_folder(const std::string& folder) {
  const bool has_figures = file_starts_with(fs::path(folder) / kFigures, kFiguresStart);
  const auto is_ours = [&](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return has_figures && (name == kFigures || std::ranges::count(kReports, name) > 0);
  };
  refuse_foreign_entries(folder, is_ours, "a synthesis");
}

std::string describe(const Synthesis& synthesis, const model::Config& config) {
  const Synthesis::Power& power = *synthesis.power;
  const double mhz = 1000 / synthesis.critical_path_ns;
  Table table("<<");
  table.add(
      {"Area", fmt::format("{} um2: {} gate equivalents in {} cells, with {} flip-flops",
                           grouped(std::llround(synthesis.area_um2)), grouped(synthesis.gate_equivalents),
                           grouped(synthesis.cells), grouped(synthesis.flip_flops))});
  table.add({"Critical path", fmt::format("{:.2f} ns ({:.0f} MHz), from {} to {}", synthesis.critical_path_ns,
                                          mhz, synthesis.critical_path_from, synthesis.critical_path_to)});
  table.add(
      {"Power",
       fmt::format("{:.1f} mW at that clock, on {}: {:.0f} pJ a cycle, {} of it for clocking the flip-flops",
                   power.power_mw, power.workload, power.energy_pj_per_cycle,
                   percent(synthesis.clock_pj_per_cycle / power.energy_pj_per_cycle))});
  return harmless(fmt::format("{} for {}, in {}", rtl::name_of(synthesis.design.block), config.gpu.name,
                              fs::path(synthesis.liberty).stem().string())) +
         '\n' + join_lines(table.lines({}));
}

}  // namespace

void synth_command(const SynthOptions& options) {
  const rtl::Block block = block_named(options.block);
  const model::Config config = model::load_config(options.config, machine_directory());
  check_folder(options.output);
  Synthesis synthesis = synthesize(block, config, options.liberty);
  synthesis.power = measure_power(synthesis, config, options);

  const fs::path folder = options.output;
  fs::create_directories(folder);
  write_file(folder / kFigures, to_json(synthesis, config));
  for (const char* report : kReports)
    write_file(folder / report, read_file(fs::path(synthesis.folder) / report, kMaxReportBytes));
  print(fmt::format("{}\nWrote {}\n", describe(synthesis, config), harmless((folder / kFigures).string())));
}

}  // namespace heddle::cli
