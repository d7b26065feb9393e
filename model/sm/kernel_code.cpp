#include "model/sm/kernel_code.h"

#include <algorithm>
#include <map>
#include <span>

#include "model/sm/waiting_loops.h"
#include "ptx/code/storage.h"

namespace heddle::model {
namespace {

using ptx::Operand;
using ptx::OpKind;

void set_timing(Instruction& instruction, const Config& config) {
  const ptx::Op& op = instruction.op;
  const InstructionTiming& one_pass = config.instruction[static_cast<size_t>(op.op_class)];
  const InstructionTiming timing = op.is_scalar ? one_pass : for_whole_warp(one_pass, config.sm);
  const bool reads_index = op.kind == OpKind::kReadSpecial && op.special != ptx::Special::kClock;
  instruction.latency =
      (reads_index ? config.sm.special_register_latency : timing.latency) + config.sm.pipeline_latency;
  instruction.interval = timing.interval;
  switch (op.kind) {
    case OpKind::kCompute:
      instruction.unit = pipe_named(timing.pipe, config.sm);
      break;
    case OpKind::kLoad:
    case OpKind::kStore:
    case OpKind::kAtomic:
    case OpKind::kTexture:
      instruction.unit = Unit::kLoadStore;
      break;
    case OpKind::kTransfer:
      instruction.unit = op.transfer.has_addresses() ? Unit::kLoadStore : Unit::kControl;
      break;
    default:
      instruction.unit = Unit::kControl;
  }
}

bool is_same_register(Operand first, Operand second) {
  return first.kind == Operand::Kind::kRegister && second.kind == first.kind && second.index == first.index;
}

/// Whether a source is still latched at the pipe's input from the instruction before.
bool is_reused(const ptx::Op& previous, const ptx::Op& op, size_t place) {
  const auto overwrites = [&](Operand result) { return is_same_register(result, op.src[place]); };
  return previous.kind == OpKind::kCompute && is_same_register(previous.src[place], op.src[place]) &&
         std::ranges::none_of(previous.dst, overwrites);
}

/// Memory instructions take their operands later, when the banks have time.
BankReads count_reads(const ptx::Op& op, const ptx::Op* previous, uint32_t banks) {
  BankReads reads{};
  if (banks == 0 || op.kind != OpKind::kCompute) return reads;
  for (size_t place = 0; place < op.src.size(); ++place) {
    const Operand source = op.src[place];
    const bool read_already = std::ranges::any_of(
        std::span(op.src).first(place), [&](Operand other) { return is_same_register(other, source); });
    if (source.kind != Operand::Kind::kRegister || read_already) continue;
    if (previous != nullptr && is_reused(*previous, op, place)) continue;
    ++reads[source.index % banks];
    if (source.wide) ++reads[(source.index + 1) % banks];
  }
  return reads;
}

template <size_t Capacity>
void track(EntryList<Capacity>& list, Operand operand, uint32_t predicates) {
  const bool is_register = operand.kind == Operand::Kind::kRegister;
  const bool is_predicate = operand.kind == Operand::Kind::kPredicate && operand.index != ptx::kTruePredicate;
  if (!is_register && !is_predicate) return;
  const uint32_t first = is_register ? predicates + operand.index : operand.index;
  for (uint32_t entry = first; entry <= first + (is_register && operand.wide ? 1 : 0); ++entry) {
    if (std::ranges::find(list, entry) == list.end())
      list.entries.at(list.count++) = static_cast<uint16_t>(entry);
  }
}

/// A guard is needed at issue, some stages before any other operand.
void delay_guards(std::vector<Instruction>& instructions, uint32_t latency) {
  std::map<uint16_t, Instruction*> unread;  // the writers of predicates that nothing has read since
  for (Instruction& instruction : instructions) {
    if (const auto writer = unread.extract(instruction.op.guard.index)) writer.mapped()->latency += latency;
    for (const Operand source : instruction.op.src) {
      if (source.kind == Operand::Kind::kPredicate) unread.erase(source.index);
    }
    const Operand result = instruction.op.dst[0];
    if (result.kind == Operand::Kind::kPredicate) unread[result.index] = &instruction;
  }
}

/// What a poll got shows at the first instruction to read it, since its register may then be used again.
void mark_readers_of_polls(std::vector<Instruction>& instructions) {
  for (auto poll = instructions.begin(); poll != instructions.end(); ++poll) {
    if (!may_poll(poll->op) || poll->op.dst[0].kind == Operand::Kind::kNone) continue;
    const auto is_result = [&](Operand source) { return is_same_register(source, poll->op.dst[0]); };
    const auto reader = std::find_if(poll + 1, instructions.end(), [&](const Instruction& each) {
      return std::ranges::any_of(each.op.src, is_result);
    });
    if (reader != instructions.end()) reader->heeds_other_paths = true;
  }
}

void mark_roll_calls(std::vector<Instruction>& instructions) {
  if (std::ranges::none_of(instructions, [](const Instruction& each) { return each.op.needs_whole_block; }))
    return;
  for (Instruction& each : instructions)
    each.calls_roll =
        each.op.needs_whole_block || each.op.kind == OpKind::kBarrier || each.op.kind == OpKind::kExit;
}

}  // namespace

KernelCode::KernelCode(std::shared_ptr<const ptx::Program> decoded, const Config& config)
    : program(std::move(decoded)),
      yield_polls(config.sm.reconvergence == "independent" ? config.sm.yield_polls : 0) {
  std::vector<ptx::Op> ops = program->ops;
  storage_rows = ptx::separate_storage(ops);
  instructions.reserve(ops.size());
  for (const ptx::Op& op : ops) {
    Instruction& instruction = instructions.emplace_back();
    instruction.op = op;
    // The scoreboard and the banks go by register numbers, which `ops` no longer have.
    const ptx::Op* const original = &program->ops[instructions.size() - 1];
    track(instruction.waits_for, op.guard, program->predicates);
    for (const Operand source : original->src) track(instruction.waits_for, source, program->predicates);
    for (const Operand destination : original->dst) {
      track(instruction.waits_for, destination, program->predicates);
      track(instruction.writes, destination, program->predicates);
    }
    set_timing(instruction, config);
    instruction.heeds_other_paths = op.meeting != ptx::Meeting::kNone || (yield_polls > 0 && may_poll(op));

    const bool may_reuse = config.sm.operand_reuse && instructions.size() > 1;
    instruction.reads = count_reads(*original, nullptr, config.sm.register_banks);
    instruction.reads_after_previous =
        count_reads(*original, may_reuse ? original - 1 : nullptr, config.sm.register_banks);
  }
  scoreboard_entries = program->predicates;
  for (const Instruction& instruction : instructions) {
    for (const uint32_t entry : instruction.waits_for)
      scoreboard_entries = std::max(scoreboard_entries, entry + 1);
  }
  has_barrier = program->has_barrier();
  mark_roll_calls(instructions);
  wait_for_other_blocks = find_wait_for_other_blocks(instructions, scoreboard_entries);
  delay_guards(instructions, config.sm.guard_latency);
  if (yield_polls > 0) mark_readers_of_polls(instructions);
}

}  // namespace heddle::model
