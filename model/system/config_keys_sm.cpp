// The keys of an SM and of its instructions.
#include <array>

#include "model/system/config_section.h"
#include "model/system/policy_names.h"

namespace heddle::model {
namespace {

void declare_capacity(const Section& s, SmConfig& c) {
  s.number("warp_width", c.warp_width, powers_of_two(8, 32), "threads", "Lanes of a warp.");
  s.number("partitions", c.partitions, {1, 16}, "", "Parts of an SM, each with one warp scheduler.");
  s.number("max_warps", c.max_warps, {1, 1024}, "",
           "Warp slots, shared evenly by the partitions, at most 64 each.");
  s.number("max_blocks", c.max_blocks, {1, 64}, "", "Blocks that an SM holds at once.");
  s.number("max_barrier_blocks", c.max_barrier_blocks, {0, 64}, "",
           "How many of those may use barriers; 0 sets no limit.");
  s.number("max_block_threads", c.max_block_threads, {1, 1024}, "threads", "The largest block.");
  s.number("registers", c.registers, {512, kMebi}, "registers",
           "The SM's register file, of 32-bit registers.");
  s.number("max_thread_registers", c.max_thread_registers, {16, 255}, "registers",
           "The most for one thread; a kernel that needs more spills to local memory.");
  s.number(
      "max_warp_registers", c.max_warp_registers, {0, 8192}, "registers",
      "The most for a warp's threads together, so that a wider warp leaves each fewer; 0 sets no limit.");
  s.number("register_granularity", c.register_granularity, {8, 8192}, "registers",
           "A warp's registers come in multiples of this, itself a multiple of the warp width.");
  s.choice("resource_management", c.resource_management, resource_policy_names(),
           "Whether warp slots and registers are taken and freed by the block, freed by the warp (release), "
           "or also taken by the warp.");
  s.number("warp_threshold", c.warp_threshold, {0, 1024}, "warps",
           "Under release and warp, the most on an SM, unless whole blocks alone would give more; 0 sets no "
           "limit.");
  s.flag("dueling", c.dueling,
         "SM 0 follows resource_management, SM 1 manages whole blocks, and the others do as the faster of "
         "them.");
}

void declare_pipeline(const Section& s, SmConfig& c) {
  s.choice("scheduler", c.scheduler, warp_scheduler_names(), "How a partition picks the warp that issues.");
  s.number("active_warps", c.active_warps, {1, 64}, "",
           "The size of a partition's active set under two_level.");
  s.choice("reconvergence", c.reconvergence, {"stack", "independent"},
           "How the lanes of a divergent warp take turns; under independent, each lane makes progress.");
  s.number("yield_polls", c.yield_polls, {1, 65535}, "",
           "Under independent, turns of a loop that polls memory after which its lanes let the others run.");
  s.number("issue_width", c.issue_width, {1, 8}, "",
           "Instructions that a partition may issue in a cycle, each from another warp and to another unit.");
  s.number("pipe_lanes", c.pipe_lanes, {0, 32}, "",
           "Lanes of a pipe: a warp passes through in parts, each taking the class's interval. With 0, "
           "intervals hold for a whole warp.");
  s.flag("sfu_takes_alu_work", c.sfu_takes_alu_work,
         "A partition's special-function pipe is also its second main pipe.");
  s.number("alu_pipes", c.alu_pipes, {1, 16}, "",
           "Main arithmetic pipes; partitions share them if there are fewer.");
  s.number("sfu_pipes", c.sfu_pipes, {1, 16}, "", "Special-function pipes.");
  s.number("fp64_pipes", c.fp64_pipes, {0, 16}, "",
           "FP64 pipes; with 0, their work goes to the special-function pipes.");
  s.number("int_pipes", c.int_pipes, {0, 16}, "",
           "Integer pipes; with 0, their work goes to the main pipes.");
  s.number("tensor_pipes", c.tensor_pipes, {0, 16}, "",
           "Tensor pipes; with 0, their work goes to the main pipes.");
  s.number("lsu_interval", c.lsu_interval, {1, 64}, "cycles",
           "The least between two instructions into the load/store unit.");
  s.number(
      "register_banks", c.register_banks, {0, 8}, "",
      "Banks of a partition's registers, each giving one operand a cycle; with 0, reads never conflict.");
  s.number("operand_collectors", c.operand_collectors, {1, 8}, "",
           "Instructions of a partition that may be reading the banks at once.");
  s.flag("operand_reuse", c.operand_reuse,
         "A source that the warp's last instruction read in the same place needs no bank.");
  s.number("pipeline_latency", c.pipeline_latency, kDelay, "cycles",
           "The stages around a pipe, added to each result.");
  s.number("branch_latency", c.branch_latency, kLatency, "cycles",
           "From a taken branch to the issue of its target.");
  s.number("fall_through_latency", c.fall_through_latency, kLatency, "cycles",
           "From a branch that is not taken to the issue of the next instruction.");
  s.number("guard_latency", c.guard_latency, kDelay, "cycles",
           "Added to a predicate's latency if its first use is to guard an instruction.");
  s.number("barrier_latency", c.barrier_latency, kLatency, "cycles",
           "From the last arrival at a barrier until its warps go on; it takes at least 2.");
  s.number("barrier_interval", c.barrier_interval, kDelay, "cycles",
           "What an SM takes to count one warp's arrival at a barrier, before that latency; it never counts "
           "two in a cycle.");
  s.number("special_register_latency", c.special_register_latency, kLatency, "cycles",
           "Of reading an index such as threadIdx.x.");
  s.number("instruction_bytes", c.instruction_bytes, powers_of_two(4, 16), "bytes",
           "The size of an instruction in memory.");
  s.number("instruction_buffer_entries", c.instruction_buffer_entries, powers_of_two(1, 32), "",
           "Aligned instructions that one fetch brings a warp; they must fit in a line.");
  s.number("fetch_width", c.fetch_width, {1, 16}, "", "Such fetches in a cycle.");
}

struct InstructionClass {
  const char* name;
  const char* meaning;
};

/// Indexed by ptx::OpClass.
constexpr auto kInstructionClasses = std::to_array<InstructionClass>({
    {"simple", "Moves, logic, shifts, comparisons, selections and votes: from issue to result."},
    {"int_add", "Integer addition and subtraction: from issue to result."},
    {"int_multiply", "Integer multiplication: from issue to result."},
    {"int_multiply_add", "Integer multiply-add: from issue to result."},
    {"int_min_max", "Integer minimum and maximum: from issue to result."},
    {"int_divide", "Integer division and remainder: from issue to result."},
    {"fp32_add", "FP32 addition: from issue to result."},
    {"fp32_multiply", "FP32 multiplication: from issue to result."},
    {"fp32_fma", "FP32 fused multiply-add: from issue to result."},
    {"fp32_divide", "Correctly rounded FP32 division, reciprocal and square root: from issue to result."},
    {"fp64", "FP64 arithmetic: from issue to result."},
    {"fp64_divide", "FP64 division, reciprocal and square root: from issue to result."},
    {"special_function", "The approximate instructions: from issue to result."},
    {"convert", "Conversions to, from or between floating-point formats: from issue to result."},
    {"shuffle", "Warp shuffles: from issue to result."},
    {"fp16", "Half and bfloat16 arithmetic: from issue to result."},
    {"bit_count", "Population count, leading-bit search and reversal: from issue to result."},
    {"tensor", "A step of a matrix product, 512 half-precision multiply-adds: from issue to result."},
});
static_assert(kInstructionClasses.size() == ptx::kOpClassCount);

void declare(const Section& s, InstructionTiming& c, const char* meaning) {
  s.number("latency", c.latency, kLatency, "cycles", meaning);
  s.number("interval", c.interval, kLatency, "cycles", "Until the pipe takes the next warp.");
  s.choice("pipe", c.pipe, {"alu", "int", "sfu", "fp64", "tensor"}, "The kind of pipe that it takes.");
}

}  // namespace

void declare_sm_keys(std::vector<ConfigKey>& keys, Config& config) {
  declare_capacity(Section(keys, "sm"), config.sm);
  declare_pipeline(Section(keys, "sm"), config.sm);
  for (size_t i = 0; i < kInstructionClasses.size(); ++i) {
    const auto& [name, meaning] = kInstructionClasses[i];
    declare(Section(keys, std::string("instruction.") + name), config.instruction[i], meaning);
  }
}

}  // namespace heddle::model
