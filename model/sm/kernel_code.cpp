#include "model/sm/kernel_code.h"

#include <algorithm>
#include <map>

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

class StorageLayout {
 public:
  void relocate(Operand& operand) {
    if (operand.kind != Operand::Kind::kRegister) return;
    const auto [place, is_new] = places_.try_emplace({operand.index, bool{operand.wide}}, rows_);
    if (is_new) rows_ += operand.wide ? 2 : 1;
    operand.index = place->second;
  }

  uint16_t rows() const { return rows_; }

 private:
  std::map<std::pair<uint16_t, bool>, uint16_t> places_;
  uint16_t rows_ = 0;
};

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
  StorageLayout layout;
  instructions.reserve(program->ops.size());
  for (const ptx::Op& op : program->ops) {
    Instruction& instruction = instructions.emplace_back();
    instruction.op = op;
    track(instruction.waits_for, op.guard, program->predicates);
    for (Operand& source : instruction.op.src) {
      layout.relocate(source);
      track(instruction.waits_for, source, program->predicates);
    }
    for (Operand& destination : instruction.op.dst) {
      layout.relocate(destination);
      track(instruction.waits_for, destination, program->predicates);
      track(instruction.writes, destination, program->predicates);
    }
    const InstructionTiming& timing = config.instruction[static_cast<size_t>(op.op_class)];
    instruction.latency = timing.latency + config.sm.pipeline_latency;
    instruction.interval = timing.interval;
    instruction.unit = unit_for(op, config.sm);
  }
  storage_rows = layout.rows();
  scoreboard_entries = program->predicates + storage_rows;
}

}  // namespace heddle::model
