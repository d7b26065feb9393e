// Barriers, fences and hints.
#include "ptx/lowering/translate/instructions.h"
#include "ptx/lowering/translate/modifiers.h"
#include "ptx/lowering/translate/unsupported.h"

namespace heddle::ptx::lowering {
namespace {

void do_nothing(const Op& /*op*/, const Frame& /*frame*/, LaneMask /*mask*/) {}

/// `operands` are the barrier's number and perhaps its thread count.
Instruction prepare_barrier(Activation& activation, std::span<const ir::Operand> operands, bool waits) {
  Instruction barrier;
  barrier.op.kind = OpKind::kBarrier;
  barrier.op.barrier = {waits};
  for (size_t i = 0; i < operands.size(); ++i)
    barrier.src[i] = activation.source(operands[i], Width::kNarrow);
  return barrier;
}

/// Counts, in a word of shared memory, the threads at a barrier whose predicate holds.
Value count_at_barrier(Context& context, const Instruction& barrier, Value predicate) {
  Code& code = context.code;
  Emitter& emitter = context.emitter;
  const std::optional<int64_t> number = code.literal_value(barrier.src[0]);
  if (!number) throw Unsupported{"its barrier's number is not a literal"};
  const Value word = code.literal(context.storage.barrier_word(*number), Width::kNarrow);
  const Value zero = code.literal(0, Width::kNarrow);
  const auto access_after_barrier = [&](OpKind kind, Value data) -> Instruction& {
    emitter.emit(barrier);
    Instruction& access = emitter.emit(local_access(kind, word, 4, data));
    access.op.memory.space = Space::kShared;
    return access;
  };

  const Value vote =
      emitter.derive("selp.b32", Width::kNarrow, {code.literal(1, Width::kNarrow), zero, predicate});
  const Value count = code.new_register(Width::kNarrow);
  access_after_barrier(OpKind::kStore, zero);  // by then, all have read the previous count
  access_after_barrier(OpKind::kAtomic, vote).op.atomic = find_atomic("add", "u32");
  access_after_barrier(OpKind::kLoad, count);
  return count;
}

void translate_reduction(Activation& activation, const ir::Instruction& instruction, Modifiers& modifiers) {
  const std::string_view operation = modifiers.take_any({"popc", "and", "or"});
  if (operation.empty() || !modifiers.take(operation == "popc" ? "u32" : "pred")) throw Unsupported{};
  modifiers.finish();
  const auto operands = expect_operands(instruction, 3, 4);
  const Instruction barrier = prepare_barrier(activation, operands.subspan(1, operands.size() - 2), true);
  const Value predicate = activation.source(operands.back(), Width::kPredicate);
  const Value result =
      activation.destination(operands[0], operation == "popc" ? Width::kNarrow : Width::kPredicate);

  Context& context = activation.context;
  const Value count = count_at_barrier(context, barrier, operation == "and" ? !predicate : predicate);
  if (operation == "popc") {
    context.emitter.move(result, count);
  } else {
    context.emitter.compute(operation == "and" ? "setp.eq.u32" : "setp.ne.u32", result,
                            {count, context.code.literal(0, Width::kNarrow)});
  }
}

}  // namespace

void translate_barrier(Activation& activation, const ir::Instruction& instruction) {
  // On a reconvergence stack, the lanes that can meet are together already.
  if (instruction.mnemonic == "bar.warp.sync") return translate_hint(activation, instruction);

  Modifiers modifiers(instruction.mnemonic);
  modifiers.take("cta");
  modifiers.take("aligned");
  const std::string_view mode = modifiers.take_any({"sync", "arrive", "red"});
  if (mode == "red") return translate_reduction(activation, instruction, modifiers);
  if (mode.empty()) throw Unsupported{};
  modifiers.finish();
  activation.context.emitter.emit(
      prepare_barrier(activation, expect_operands(instruction, 1, 2), mode == "sync"));
}

void translate_fence(Activation& activation, const ir::Instruction& instruction) {
  Modifiers modifiers(instruction.mnemonic);
  const std::string_view order = modifiers.take_any({"sc", "acq_rel", "acquire", "release"});
  const std::optional<Scope> scope = modifiers.take_scope();
  modifiers.finish();
  if (!scope) throw Unsupported{};
  expect_operands(instruction, 0);
  activation.context.emitter.fence({*scope, order != "release", order != "acquire"});
}

void translate_hint(Activation& activation, const ir::Instruction& /*instruction*/) {
  activation.context.emitter.emit(OpKind::kCompute).op.execute = do_nothing;
}

}  // namespace heddle::ptx::lowering
