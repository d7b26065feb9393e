// Narrows 64-bit arithmetic.
//
// No instruction reads half of a register, so the registers that narrowable instructions connect are
// narrowed together or not at all.
#include <algorithm>

#include "ptx/lowering/disjoint_sets.h"
#include "ptx/lowering/optimize/optimize.h"

namespace heddle::ptx::lowering {
namespace {

// The low half of a generic address in a window is the offset in that window.
static_assert(kSharedWindow % kWindowBytes == 0 && kLocalWindow % kWindowBytes == 0);

bool has_short_address(const Instruction& instruction) {
  if (!instruction.accesses_memory()) return false;
  const Space space = instruction.op.memory.space;
  return space == Space::kShared || space == Space::kLocal || space == Space::kParameter ||
         instruction.points_into != Space::kGeneric;
}

bool has_narrow_form(const Instruction& instruction) {
  return instruction.operation != nullptr && !instruction.operation->narrow_form.empty();
}

class Narrower {
 public:
  explicit Narrower(Code& code) : code_(code), groups_(code.widths.size()), stays_wide_(code.widths.size()) {}

  void run() {
    for_each_instruction(&Narrower::connect);
    for_each_instruction(&Narrower::pin);
    for_each_instruction(&Narrower::rewrite);
    for (RegisterId id = 0; id < code_.widths.size(); ++id) {
      if (narrows({Value::Kind::kRegister, false, id})) code_.widths[id] = Width::kNarrow;
    }
  }

 private:
  void for_each_instruction(void (Narrower::*step)(Instruction&)) {
    for (Block& block : code_.blocks) {
      for (Instruction& instruction : block) (this->*step)(instruction);
    }
  }

  bool is_wide(Value value) const { return code_.width(value) == Width::kWide; }
  bool narrows(Value value) {
    return is_wide(value) && (value.is_constant() || !stays_wide_[groups_.leader(value.index)]);
  }

  void connect(Instruction& instruction) {
    if (!has_narrow_form(instruction) || !is_wide(instruction.dst[0])) return;
    for_each_read(instruction, [&](Value source) {
      if (is_wide(source)) groups_.merge(instruction.dst[0].index, source.index);
    });
  }

  void pin(Instruction& instruction) {
    if (has_narrow_form(instruction)) return;
    const Value* short_address = has_short_address(instruction) ? instruction.src.data() : nullptr;
    for_each_register(instruction, [&](const Value& value) {
      if (&value != short_address) stays_wide_[groups_.leader(value.index)] = true;
    });
  }

  void rewrite(Instruction& instruction) {
    auto& src = instruction.src;
    if (has_narrow_form(instruction) &&
        narrows(instruction.idiom() == Idiom::kTruncate ? src[0] : instruction.dst[0])) {
      code_.recast(instruction, instruction.operation->narrow_form,
                   {low_half(src[0]), low_half(src[1]), low_half(src[2])});
    } else if (has_short_address(instruction) && narrows(src[0])) {
      src[0] = low_half(src[0]);
      if (instruction.points_into != Space::kGeneric) instruction.op.memory.space = instruction.points_into;
    }
  }

  Value low_half(Value value) {
    if (!value.is_constant()) return value;
    Constant constant = code_.constants[value.index];
    if (constant.kind == Constant::Kind::kLiteral) return code_.literal(constant.value, Width::kNarrow);
    constant.wide = false;
    constant.bytes = std::min<uint8_t>(constant.bytes, 4);
    return code_.constant(constant);
  }

  Code& code_;
  DisjointSets groups_;
  std::vector<bool> stays_wide_;  ///< by leader
};

}  // namespace

void narrow_registers(Code& code) { Narrower(code).run(); }

}  // namespace heddle::ptx::lowering
