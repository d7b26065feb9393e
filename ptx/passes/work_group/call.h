#pragma once

#include <optional>
#include <span>
#include <string>

#include "ptx/ir/module.h"

namespace heddle::ptx::work_group {

/// One use of a work-group or sub-group function.
struct Call {
  enum class Function : uint8_t { kBroadcast, kReduce, kInclusive, kExclusive, kVote };

  static bool is_one(const ir::Instruction& instruction) {
    return instruction.opcode() == "work_group" || instruction.opcode() == "sub_group";
  }

  /// Throws Refusal if it has none of the forms.
  explicit Call(const ir::Instruction& instruction);

  bool is_scan() const { return function == Function::kInclusive || function == Function::kExclusive; }
  /// The mnemonic that combines two values.
  std::string combination() const { return operation + '.' + type; }
  /// "b32" or "b64"
  std::string bits() const { return bytes == 8 ? "b64" : "b32"; }
  /// What leaves any value as it is under the operation.
  ir::Operand identity() const;

  bool spans_work_group;
  Function function = Function::kBroadcast;
  std::string operation;  ///< a vote combines zeros and ones: `all` by min, and `any` by max
  std::string type;
  uint32_t bytes = 4;
  ir::Operand result;
  ir::Operand value;
  std::vector<ir::Operand> source;  ///< of a broadcast, by dimension
};

}  // namespace heddle::ptx::work_group
