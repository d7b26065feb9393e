#include "cli/rtl/power.h"

#include <fmt/core.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "cli/report/text.h"
#include "cli/rtl/gate_simulator.h"
#include "cli/rtl/verilator.h"
#include "cli/run/target.h"

namespace heddle::cli {
namespace {

constexpr uint64_t kMaxNetlistBytes = uint64_t{1} << 30;

void check_ending(const Result& result, const std::string& workload) {
  // A cycle limit is the way to measure only the start of a long program.
  const bool well = result.status == record::Status::kLimit ||
                    (result.status == record::Status::kOk && result.exit_code == 0);
  if (well && result.total.cycles > 0) return;
  throw std::runtime_error(fmt::format("cannot measure power on {}: {}", workload,
                                       well ? "it timed no kernel"
                                       : result.diagnosis.empty()
                                           ? fmt::format("it exited with {}", result.exit_code)
                                           : result.diagnosis));
}

}  // namespace

Synthesis::Power measure_power(const Synthesis& synthesis, model::Config config, RunRequest request) {
  const rtl::Design& design = synthesis.design;
  std::string& mode = config.rtl.modes.at(static_cast<size_t>(design.block));
  if (mode == "off") mode = "drive";  // so that it works for Verilog with a policy of its own
  if (request.target.files.empty()) request.target.files = {kPowerWorkload};
  request.target.fit_to(config);
  request.verilated_blocks = verilate_blocks(config);
  request.records_stimulus = request.output_aside = true;
  const TemporaryFolder scratch;
  OutputFolder output(scratch.path());
  sigset_t signals;
  sigprocmask(SIG_SETMASK, nullptr, &signals);
  const Result result = simulate(prepare_target(request.target, config.compiler), request, config, output);
  sigprocmask(SIG_SETMASK, &signals, nullptr);  // what follows may be interrupted
  Synthesis::Power power{.cycles = result.total.cycles, .workload = join(result.command, " ")};
  check_ending(result, power.workload);

  const auto read = [&](const char* name) { return read_file(synthesis.folder + name, kMaxNetlistBytes); };
  GateSimulator netlist(read("/gates.aag"), read("/gates.map"), design);
  std::ifstream stimulus(output.rtl_folder() + '/' + rtl::name_of(design.block) + rtl::kStimulusEnding,
                         std::ios::binary);
  for (std::vector<uint32_t> words(design.input_words);
       stimulus.read(reinterpret_cast<char*>(words.data()), 4 * words.size());)
    netlist.cycle(words);

  // Next to nothing toggles between kernels, so the mean is over their cycles.
  power.energy_pj_per_cycle = synthesis.clock_pj_per_cycle;
  std::istringstream cells(read("/energy.txt"));
  std::string net;
  for (double toggle_pj = 0; cells >> net >> toggle_pj;) {
    const double activity = static_cast<double>(netlist.toggles(net)) / static_cast<double>(power.cycles);
    power.energy_pj_per_cycle += activity * toggle_pj;
    power.mean_activity += activity / static_cast<double>(synthesis.cells);
  }
  power.power_mw = power.energy_pj_per_cycle / synthesis.critical_path_ns + synthesis.leakage_mw;
  return power;
}

}  // namespace heddle::cli
