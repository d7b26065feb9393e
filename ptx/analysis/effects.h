// What a PTX instruction does besides computing registers from registers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ptx/ir/module.h"

namespace heddle::ptx::analysis {

enum class Effect : uint8_t {
  kNone,  ///< it cannot fault, so it may run where its result is not needed
  kLoad,  ///< of memory, a parameter or a texture
  kStore,
  kAtomic,
  kFence,
  kBarrier,  ///< of the block
  kWarp,     ///< involves the other lanes: a shuffle, a vote, a matrix product
  kCall,
  kControl,
  kHint,  ///< changes no value; a directive too
  kOther,
};

Effect effect_of(const ir::Instruction& instruction);

inline bool is_barrier(const ir::Instruction& instruction) {
  return effect_of(instruction) == Effect::kBarrier;
}

/// The declaration of a variable of the kernel or of the module; null if the operand is neither.
const ir::Variable* variable_of(const ir::Operand& operand, const ir::Function& kernel,
                                const ir::Module& module);

/// "shared" fits ".shared::cta" too.
bool has_modifier(const ir::Instruction& instruction, std::string_view modifier);

/// None if the address is generic.
std::optional<ir::StateSpace> space_of(const ir::Instruction& instruction);

/// The [address] of a load, store or atomic. Null for a texture or surface, and for all else.
const ir::Operand* address_of(const ir::Instruction& instruction);

/// Whether the operand, which may be null, is one of the kernel's own parameters.
bool is_parameter(const ir::Operand* operand, const ir::Function& kernel);

/// The type that ends the mnemonic, if one does.
std::optional<ir::ScalarType> type_of(const ir::Instruction& instruction);

/// What one thread's load, store or atomic moves.
uint32_t access_bytes(const ir::Instruction& instruction);

/// Whether it is an access to global memory, as far as its mnemonic tells.
bool may_access_global(const ir::Instruction& instruction);

/// Whether threads may signal to one another through it: an atomic, or a volatile or ordered access.
bool is_coherent(const ir::Instruction& instruction);

bool reads_carry(const ir::Instruction& instruction);
inline bool writes_carry(const ir::Instruction& instruction) { return has_modifier(instruction, "cc"); }

/// Calls `visit` on each operand and on each part of one. The guard does not count.
template <typename Visitor>
void for_each_operand(const ir::Instruction& instruction, const Visitor& visit) {
  for (const ir::Operand& operand : instruction.operands) ir::for_each_part(operand, visit);
}

template <typename Test>
bool has_operand(const ir::Instruction& instruction, const Test& holds) {
  bool found = false;
  for_each_operand(instruction, [&](const ir::Operand& part) { found = found || holds(part); });
  return found;
}

/// Whether it names a special register that starts so.
bool reads_special(const ir::Instruction& instruction, std::string_view prefix);

/// Both call `visit` with each register's index.
template <typename Visitor>
void for_each_written(const ir::Instruction& instruction, const Visitor& visit) {
  if (!instruction.has_result()) return;
  ir::for_each_part(instruction.operands[0], [&](const ir::Operand& part) {
    if (part.kind == ir::Operand::Kind::kRegister) visit(part.index);
  });
}

template <typename Visitor>
void for_each_read(const ir::Instruction& instruction, const Visitor& visit) {
  if (instruction.guard) visit(instruction.guard->index);
  for (size_t i = instruction.has_result() ? 1 : 0; i < instruction.operands.size(); ++i) {
    ir::for_each_part(instruction.operands[i], [&](const ir::Operand& part) {
      if (part.kind == ir::Operand::Kind::kRegister) visit(part.index);
    });
  }
}

}  // namespace heddle::ptx::analysis
