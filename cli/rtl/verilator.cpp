#include "cli/rtl/verilator.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "cli/compile/tool_runner.h"
#include "cli/report/text.h"
#include "cli/resources.h"
#include "cli/rtl/verilog.h"
#include "cli/terminal.h"
#include "model/system/config_loader.h"
#include "model/system/wording.h"
#include "runtime/host/cache.h"
#include "runtime/host/files.h"
#include "runtime/host/temporary_folder.h"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCompiler = "g++";
constexpr uint64_t kMaxHarnessBytes = 1 << 20;
constexpr uint64_t kMaxGeneratedBytes = 1 << 28;
/// Verilator keeps a vector of fewer words in an integer.
constexpr uint32_t kLeastWords = 3;

const Words kVerilatorFlags{"--cc",
                            "--top-module",
                            "harness",
                            "--flatten",
                            "-O3",
                            "--assert",
                            "--no-timing",
                            "--trace",
                            "--trace-structs",
                            "--no-trace-params",
                            "--trace-max-width",
                            "65536",
                            "--trace-max-array",
                            "1024",
                            "--x-initial",
                            "unique",
                            "--x-assign",
                            "fast",
                            "--timescale",
                            "1ns/1ns",
                            "-Wno-fatal",
                            "-Werror-INFINITELOOP"};

// The standard output is the user's program's.
const Words kCompilerFlags{"-std=c++17",      "-w",
                           "-fPIC",           "-fvisibility=hidden",
                           "-DVL_USER_STOP",  "-DVL_USER_FINISH",
                           "-DVL_USER_FATAL", "-DVL_PRINTF(...)=fprintf(stderr, __VA_ARGS__)",
                           "-DVM_TRACE=1"};

/// The module around a block. It registers the inputs, so that a cycle evaluates the block's logic only once,
/// and its own first cycle is the reset.
std::string harness_for(const rtl::Design& design) {
  Words parameters, connections{".clk_i", ".rst_ni(running_q)"};
  for (const auto& [name, value] : design.parameters)
    parameters.push_back(fmt::format(".{}({})", name, value));
  for (const rtl::Port& port : design.inputs)
    connections.push_back(fmt::format(".{}(pins_q[{}+:{}])", port.name, 32 * port.word, port.bits));
  for (const rtl::Port& port : design.outputs)
    connections.push_back(fmt::format(".{}(pins_o[{}+:{}])", port.name, 32 * port.word, port.bits));
  return fmt::format(R"(`line 1 "harness" 0
/*verilator tracing_off*/ /*verilator coverage_off*/
module harness (input logic clk_i, input logic [{0}:0] pins_i, output logic [{1}:0] pins_o);
  logic running_q = 1'b0;
  logic [{0}:0] pins_q;
  always_ff @(posedge clk_i) begin
    running_q <= 1'b1;
    pins_q <= pins_i;
  end
  /*verilator tracing_on*/
  {2} #({3}) {2} (
    {4});
endmodule
)",
                     32 * std::max(design.input_words, kLeastWords) - 1,
                     32 * std::max(design.output_words, kLeastWords) - 1, rtl::name_of(design.block),
                     join(parameters, ", "), join(connections, ",\n    "));
}

std::string including(const Words& files) {
  std::string text;
  for (const std::string& file : files) text += fmt::format("#include \"{}\"\n", file);
  return text;
}

class Builder {
 public:
  Builder() {
    const std::string root(model::trim(run_captured({{"verilator", "--getenv", "VERILATOR_ROOT"}}).output));
    append(flags_, {"-I" + root + "/include", "-I" + root + "/include/vltstd"});
  }

  /// Verilator's own code, which is the same for all blocks.
  void build_runtime(const std::string& object) {
    compile("runtime", {"verilated.cpp", "verilated_threads.cpp", "verilated_vcd_c.cpp", "verilated_cov.cpp"},
            {"-O1"});
    fs::rename(file("runtime.o"), object);
  }

  void build_block(const std::string& verilog, LineCoverage coverage, const std::string& runtime,
                   const std::string& library, const std::string& failure) {
    write_file(file("design.sv"), verilog);
    Words command{"verilator", "--Mdir", workspace_.path(), file("design.sv")};
    append(command, kVerilatorFlags);
    if (coverage == LineCoverage::kCounted) command.emplace_back("--coverage-line");
    const Captured verilator = tools_.attempt(command);
    tools_.conclude(verilator, failure);
    // The cache would hide these from the next run.
    if (verilator.output.find(": harness:") != std::string::npos)
      throw std::runtime_error(failure + ": its ports must be those of heddle's own, with the same widths");
    const std::string members = read_file(file("Vharness___024root.h"), kMaxGeneratedBytes);
    for (const char* type : {"std::string", "VlQueue", "VlAssocArray", "VlClassRef"}) {
      if (members.find(type) != std::string::npos)
        throw std::runtime_error(
            failure +
            ": it has a string, queue, class or dynamic array, which a waveform's replay cannot restore");
    }

    // Few units, since Verilator's headers take longest; and only what runs in every cycle is optimised.
    Words hot{"harness.cpp"}, cold;
    for (const std::string& stem : model::file_stems(workspace_.path(), ".cpp")) {
      if (stem.starts_with("Vharness"))
        (stem.ends_with("Slow") || stem.find("Trace") != std::string::npos ? cold : hot)
            .push_back(stem + ".cpp");
    }
    append(flags_, {"-I" + rtl_directory() + "/harness", "-I" + workspace_.path(),
                    coverage == LineCoverage::kCounted ? "-DVM_COVERAGE=1" : "-DVM_COVERAGE=0"});
    compile("hot", hot, {"-O2"});
    compile("cold", cold, {"-O0"});
    tools_.run({kCompiler, "-shared", "-pthread", "-Wl,--no-undefined", file("hot.o"), file("cold.o"),
                runtime, "-o", file("block.so")},
               failure);
    fs::rename(file("block.so"), library);
  }

 private:
  std::string file(const std::string& name) const { return workspace_.path() + '/' + name; }

  void compile(const std::string& unit, const Words& sources, const Words& options) {
    write_file(file(unit + ".cpp"), including(sources));
    Words command{kCompiler, "-c", file(unit + ".cpp"), "-o", file(unit + ".o")};
    append(command, flags_);
    append(command, options);
    tools_.run(command, "what Verilator wrote does not compile; heddle needs its version 5");
  }

  TemporaryFolder workspace_{cache_folder("rtl"), kCacheRole};
  ToolRunner tools_{{}};
  Words flags_ = kCompilerFlags;
};

}  // namespace

std::string verilate(const rtl::Design& design, const std::string& directory, LineCoverage coverage) {
  const std::string name = rtl::name_of(design.block), purpose = "rtl." + name;
  std::string tools = identify_tool("verilator", "verilator", purpose);
  tools += identify_tool(kCompiler, kCompiler, purpose) + join(kCompilerFlags, " ");
  const std::string verilog = read_verilog(directory, design.block) + harness_for(design);
  std::string identity =
      tools + join(kVerilatorFlags, " ") + verilog + (coverage == LineCoverage::kCounted ? "coverage" : "");
  for (const char* file : {"/harness/harness.cpp", "/harness/verilated_block.h"})
    identity += read_file(rtl_directory() + file, kMaxHarnessBytes);
  std::string library = fmt::format("{}/{}-{}.so", cache_folder("rtl"), name, hash_of(identity));
  if (is_regular_file(library)) return library;

  print_aside(fmt::format("heddle: verilating {}\n", name));
  Builder builder;
  const std::string runtime = fmt::format("{}/runtime-{}.o", cache_folder("rtl"), hash_of(tools));
  if (!is_regular_file(runtime)) builder.build_runtime(runtime);
  builder.build_block(verilog, coverage, runtime, library,
                      fmt::format("Verilator cannot build {} from {}", name, directory));
  return library;
}

std::vector<std::string> verilate_blocks(const model::Config& config) {
  if (!config.rtl.any_on()) return {};
  if (config.sm.issue_width > 1 && rtl::mode_of(rtl::Block::kWarpScheduler, config) != "off")
    throw std::runtime_error("rtl.warp_scheduler picks one warp a cycle, so it needs sm.issue_width = 1");
  std::vector<std::string> libraries;
  libraries.reserve(rtl::kBlocks.size());
  for (const rtl::Block block : rtl::kBlocks)
    libraries.push_back(rtl::mode_of(block, config) == "off"
                            ? ""
                            : verilate(rtl::design_of(block, config), verilog_directory(config)));
  return libraries;
}

}  // namespace heddle::cli
