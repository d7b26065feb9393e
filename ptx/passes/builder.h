// Writes the body of a PTX function, with labels in place of block numbers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/code/program.h"
#include "ptx/ir/module.h"

namespace heddle::ptx {

inline ir::Operand integer(int64_t value) { return {.bits = static_cast<uint64_t>(value)}; }
inline ir::Operand symbol(std::string name) {
  return {.kind = ir::Operand::Kind::kSymbol, .text = std::move(name)};
}
inline ir::Operand register_at(uint32_t index) {
  return {.kind = ir::Operand::Kind::kRegister, .index = index};
}

/// "%tid.y" from "%tid" and 1.
inline std::string along(std::string_view special, size_t axis) {
  return std::string(special) + '.' + "xyz"[axis];
}

/// [base+offset]
inline ir::Operand address(ir::Operand base, uint64_t offset = 0) {
  base.bits += offset;
  return {.kind = ir::Operand::Kind::kAddress, .items = {std::move(base)}};
}

inline ir::Operand operator!(ir::Operand predicate) {
  predicate.negated = !predicate.negated;
  return predicate;
}

/// The mnemonic that copies a register or literal of that type.
std::string move_of(const ir::ScalarType& type);

/// Puts a 32-bit register in the place of a special one, which old PTX may read as 16 bits.
inline void replace_special(ir::Instruction& instruction, ir::Operand& special, ir::Operand replacement) {
  special = std::move(replacement);
  if (instruction.opcode() == "mov" && instruction.mnemonic.ends_with("16"))
    instruction.mnemonic = "cvt.u16.u32";
}

/// From now on, the kernel can be launched only with blocks of that shape.
void require_block(ir::Function& kernel, const Dim3& block);

class Builder {
 public:
  enum class Label : uint32_t {};
  /// None stands for "always".
  using Guard = std::optional<ir::Operand>;

  /// The most that a pass may write. Lowering such a kernel takes seconds.
  static constexpr size_t kMaxInstructions = 50'000;
  static constexpr size_t kMaxBlocks = 8'000;

  /// The function keeps its old blocks until finish().
  explicit Builder(ir::Function& function) : function_(function), blocks_(1) {}

  /// What is made up from now on counts on that instruction's line.
  void stand_in_for(const ir::Instruction& instruction);

  ir::Operand new_register(std::string_view type, std::string name = "%t");
  ir::Operand add_register(ir::Variable declaration);
  ir::Operand add_variable(ir::Variable declaration);
  /// Appends a 32-bit parameter to the kernel's, and loads it. Throws Refusal if there is no room.
  ir::Operand add_parameter(std::string name);

  /// Throws Refusal past the limits.
  void emit(ir::Instruction instruction);
  void emit(std::string mnemonic, std::vector<ir::Operand> operands, const Guard& guard = {});
  /// The result is a new register, of the type that the mnemonic implies.
  ir::Operand compute(const std::string& mnemonic, std::vector<ir::Operand> sources);
  /// Sets a predicate to `first` and `second`. Either may be negated.
  void set_to_both(const ir::Operand& result, const Guard& first, const Guard& second);
  ir::Operand both(const Guard& first, const Guard& second);

  Label new_label();
  std::vector<Label> new_labels(size_t count);
  void place(Label label);
  void jump(Label label, const Guard& guard = {});

  /// Gives the function its new body, without unreachable code and needless jumps. The last block stays.
  void finish();
  /// The same, but each label still starts a block.
  void finish_as_written();

 private:
  ir::Operand plain(const ir::Operand& predicate);
  uint32_t destination(uint32_t block) const;
  void thread_jumps();
  void resolve_labels();
  void drop_unreachable(bool joins_blocks);
  void drop_jumps_to_next();

  ir::Function& function_;
  std::vector<ir::Block> blocks_;
  std::vector<uint32_t> places_;  ///< by label
  ir::Location location_;
  uint32_t text_line_ = 0;
  size_t instructions_ = 0;
};

/// An instruction of the old body. If it jumps, then to the label of its old target.
ir::Instruction with_labels(ir::Instruction instruction, const std::vector<Builder::Label>& labels);

}  // namespace heddle::ptx
