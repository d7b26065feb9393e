#include "model/sm/kernel_code.h"

#include <algorithm>

#include "ptx/code/storage.h"

namespace heddle::model {
namespace {

using ptx::OpClass;
using ptx::Operand;
using ptx::OpKind;

Unit unit_for(const ptx::Op& op, const SmConfig& sm) {
  if (op.kind == OpKind::kLoad || op.kind == OpKind::kStore || op.kind == OpKind::kAtomic)
    return Unit::kLoadStore;
  switch (op.op_class) {
    case OpClass::kFp64:
    case OpClass::kFp64Divide:
      return sm.fp64_pipes > 0 ? Unit::kFp64 : Unit::kSfu;
    case OpClass::kIntDivide:
    case OpClass::kFp32Divide:
    case OpClass::kSpecialFunction:
      return Unit::kSfu;
    default:
      return Unit::kAlu;
  }
}

template <size_t Capacity>
void track(EntryList<Capacity>& list, Operand operand, uint32_t predicates) {
  const bool is_register = operand.kind == Operand::Kind::kRegister;
  const bool is_predicate = operand.kind == Operand::Kind::kPredicate && operand.index != ptx::kTruePredicate;
  if (!is_register && !is_predicate) return;
  const auto entry = static_cast<uint16_t>(is_register ? predicates + operand.index : operand.index);
  if (std::ranges::find(list, entry) == list.end()) list.entries[list.count++] = entry;
}

}  // namespace

KernelCode::KernelCode(std::shared_ptr<const ptx::Program> decoded, const Config& config)
    : program(std::move(decoded)) {
  std::vector<ptx::Op> ops = program->ops;
  storage_rows = ptx::separate_storage(ops);
  instructions.reserve(ops.size());
  for (const ptx::Op& op : ops) {
    Instruction& instruction = instructions.emplace_back();
    instruction.op = op;
    track(instruction.waits_for, op.guard, program->predicates);
    for (const Operand source : op.src) track(instruction.waits_for, source, program->predicates);
    for (const Operand destination : op.dst) {
      track(instruction.waits_for, destination, program->predicates);
      track(instruction.writes, destination, program->predicates);
    }
    const InstructionTiming& timing = config.instruction[static_cast<size_t>(op.op_class)];
    instruction.latency = timing.latency + config.sm.pipeline_latency;
    instruction.interval = timing.interval;
    instruction.unit = unit_for(op, config.sm);
  }
  scoreboard_entries = program->predicates + storage_rows;
}

}  // namespace heddle::model
