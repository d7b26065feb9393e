#include "model/system/config_schema.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "model/system/config_lists.h"
#include "model/system/config_section.h"

namespace heddle::model {
namespace {

bool is_digits(std::string_view text, size_t most) {
  return !text.empty() && text.size() <= most &&
         text.find_first_not_of("0123456789") == std::string_view::npos;
}
bool is_line(std::string_view text) {
  return text.size() <= 4096 && std::ranges::none_of(text, [](unsigned char c) { return std::iscntrl(c); });
}
bool is_name(std::string_view text) { return !text.empty() && text.size() <= 64 && is_line(text); }
bool is_version(std::string_view text) {
  const size_t dot = text.find('.');
  return dot != std::string_view::npos && is_digits(text.substr(0, dot), 2) &&
         is_digits(text.substr(dot + 1), 1);
}
bool is_architecture(std::string_view text) {
  return text.starts_with("sm_") && is_digits(text.substr(3), 3);
}

bool is_register_list(std::string_view text) {
  return is_line(text) && parse_kernel_counts(text).has_value();
}
bool is_range_list(std::string_view text) { return is_line(text) && parse_ranges(text).has_value(); }

void declare(const Section& s, GpuConfig& c) {
  s.text("name", c.name, is_name, "1 to 64 characters", "Names the machine in reports and to programs.");
  s.text("compute_capability", c.compute_capability, is_version, "a version such as 7.0",
         "Reported to programs; it changes no timing. In a file with no base, it picks the defaults of the "
         "energy keys.");
  s.number("sm_count", c.sm_count, {1, 256}, "", "Streaming multiprocessors (SMs).");
  s.number("clock_mhz", c.clock_mhz, kClock, "MHz", "The core clock. Plain \"cycles\" are its cycles.");
  s.number("dispatch_latency", c.dispatch_latency, kLatency, "cycles",
           "Each way between the block dispatcher and an SM.");
  s.number("launch_latency", c.launch_latency, {0, 10'000'000}, "cycles",
           "From a launch to the dispatcher; counts only in elapsed_cycles.");
  s.number("concurrent_kernels", c.concurrent_kernels, {1, 128}, "",
           "Launches, from different streams, that may be active at once.");
  s.number("copy_engines", c.copy_engines, {1, 2}, "",
           "Copies that overlap with kernels; with 2, one each way.");
}

void declare(const Section& s, CompilerConfig& c) {
  s.choice("frontend", c.frontend, {"clang", "nvcc"}, "What compiles CUDA sources.");
  s.text("arch", c.arch, is_architecture, "a target such as sm_70",
         "The PTX target of CUDA sources; any machine runs any target.");
  s.text("flags", c.flags, is_line, "a line of up to 4096 characters",
         "Further flags for the compiler of the program's sources. OpenCL kernels do not get them.");
  s.text("registers", c.registers, is_register_list, "pairs such as sgemm=64,spmv*=40",
         "Each thread's registers in those kernels, in place of our allocator's count.");
  s.flag("expand_division", c.expand_division,
         "Division and square root become sequences of other instructions, as on NVIDIA's GPUs.");
  s.choice_or_number("coarsen", c.coarsen, {"off", "auto"}, 32,
                     "How many threads are merged into one. Under auto, a model picks that for each launch.");
  s.choice("coarsen_level", c.coarsen_level, {"block", "thread"},
           "Merges the same thread of several blocks, or several threads of one block.");
  s.choice("coarsen_direction", c.coarsen_direction, {"auto", "x", "y", "z"},
           "The dimension that shrinks. Under auto it is x, unless another divides better.");
  s.number(
      "coarsen_stride", c.coarsen_stride, {0, 65536}, "",
      "The distance between merged threads or blocks. With 0, warps stay whole and blocks are adjacent.");
  s.choice("coarsen_model", c.coarsen_model, {"time", "occupancy"},
           "What picks the factor under auto: our estimate of time, or the rule of Stawinoga and Field.");
  s.choice("ccc", c.ccc, {"off", "marked", "auto"},
           "Collects the tasks of divergent paths into full warps: those with HEDDLE_COLLECT, or those that "
           "the pass finds.");
  s.flag("ccc_compress", c.ccc_compress, "A task recomputes what follows cheaply from a smaller context.");
  s.flag("ccc_early_loads", c.ccc_early_loads,
         "A path's first coalesced loads happen before it is collected.");
  s.flag("ccc_costliest_first", c.ccc_costliest_first,
         "Where not all stacks fit, the longest paths get theirs; with false, the first in the source.");
  s.flag("ccc_keep_occupancy", c.ccc_keep_occupancy,
         "A path gets no stack that costs more occupancy than its gain repays.");
  s.choice("work_group_functions", c.work_group_functions, {"tuned", "shuffle", "beignet"},
           "How OpenCL's work-group functions become shared-memory accesses and barriers.");
}

void declare(const Section& s, SamplingConfig& c) {
  s.text("kernels", c.kernels, is_line, "names such as sgemm,spmv*",
         "The kernels to time; empty stands for all. The others run functionally.");
  s.text("launches", c.launches, is_range_list, "ranges such as 0,10-19,500-",
         "Which of those kernels' launches to time, counted together from 0; empty stands for all.");
}

void declare(const Section& s, RtlConfig& c) {
  constexpr std::array<const char*, kRtlBlockNames.size()> kMeanings{
      "The Verilog that allocates warp slots, registers and shared memory, and counts barriers. Under check "
      "it runs in lock step with the model; under drive, in its place.",
      "Likewise, the Verilog of each partition's scoreboard and scheduler.",
      "Likewise, the Verilog that gives each of an SM's cycles its stall class, and counts them.",
      "Likewise, the Verilog that steers an access through the banks of shared memory."};
  for (size_t block = 0; block < c.modes.size(); ++block)
    s.choice(kRtlBlockNames[block], c.modes[block], {"off", "check", "drive"}, kMeanings[block]);
  s.text("directory", c.directory, is_line, "a path",
         "Your own copy of rtl/, counted from the file that sets it; empty stands for heddle's.");
}

void declare(const Section& s, SimulatorConfig& c) {
  s.flag("skip_cycles", c.skip_cycles,
         "Lets idle components sleep. With false, all tick on every cycle; results are the same.");
  s.choice("vector_target", c.vector_target, {"auto", "avx512", "avx2", "portable"},
           "The host's vector instructions to simulate with; results are the same.");
}

}  // namespace

ConfigSchema::ConfigSchema(Config config) : config_(std::move(config)) {
  declare(Section(keys_, "gpu"), config_.gpu);
  declare_sm_keys(keys_, config_);
  declare_memory_keys(keys_, config_);
  declare_energy_keys(keys_, config_.energy);
  declare(Section(keys_, "compiler"), config_.compiler);
  declare(Section(keys_, "sampling"), config_.sampling);
  declare(Section(keys_, "rtl"), config_.rtl);
  declare(Section(keys_, "simulator"), config_.simulator);
}

const ConfigKey* ConfigSchema::find(std::string_view name) const {
  const auto key = std::ranges::find(keys_, name, &ConfigKey::name);
  return key != keys_.end() ? &*key : nullptr;
}

}  // namespace heddle::model
