// Appends instructions to the code of a kernel.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/lowering/code.h"

namespace heddle::ptx::lowering {

enum class Label : uint32_t {};

struct Position {
  BlockId block = 0;
  uint32_t index = 0;
};

/// A reference to an emitted instruction holds until the next is emitted.
class Emitter {
 public:
  explicit Emitter(Code& code);

  /// These apply to what is emitted from now on.
  Value guard = kAlways;
  SourceLine line;

  Instruction& emit(const Instruction& instruction);
  Instruction& emit(OpKind kind);
  Instruction& compute(std::string_view mnemonic, Value result, std::initializer_list<Value> sources);
  Instruction& move(Value result, Value source);
  /// Computes into a new register. That needs no guard, and is easier to optimise without.
  Value derive(std::string_view mnemonic, Width width, std::initializer_list<Value> sources);
  void fence(const Fence& fence);
  void trap(const std::string& message);
  Position last_position() const;

  Label new_label();
  void place(Label label);
  void branch(Label label);
  /// Makes branches lead to blocks. Call it once, after all labels are placed.
  void resolve_labels();

 private:
  Code& code_;
  std::vector<BlockId> label_blocks_;
  std::map<std::string, uint32_t> messages_;
};

}  // namespace heddle::ptx::lowering
