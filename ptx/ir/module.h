// A PTX module in memory: what the parser builds, passes rewrite and the printer writes.
//
// A function has no nested scopes here. Its operands refer to registers, variables and labels by index,
// so their names are mere hints and need not be unique.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/ir/scalar_type.h"

namespace heddle::ptx::ir {

struct Operand {
  enum class Kind : uint8_t {
    kRegister,  ///< Function::registers[index]; `text` is a selector such as ".b0"
    kVariable,  ///< the address of Function::variables[index], plus `bits`
    kLabel,     ///< Function::blocks[index]
    kSymbol,    ///< `text` plus `bits`: a name of the module, a special register or the sink "_"
    kInteger,
    kFloat32,
    kFloat64,
    kAddress,  ///< [items]; a register there has its offset in `bits`
    kVector,   ///< {items}
    kList,     ///< (items)
    kPair,     ///< items[0]|items[1]
    kText,     ///< kept as written
  };

  Kind kind = Kind::kInteger;
  bool negated = false;  ///< `!` on a predicate, `-` on anything else
  uint32_t index = 0;
  uint64_t bits = 0;
  std::string text{};
  std::vector<Operand> items{};

  bool is_literal() const {
    return kind == Kind::kInteger || kind == Kind::kFloat32 || kind == Kind::kFloat64;
  }
  bool is_sink() const { return kind == Kind::kSymbol && text == "_"; }

  /// A literal's bit pattern where an instruction or a variable has the given type.
  uint64_t encode(const ScalarType& type) const;

  bool operator==(const Operand&) const = default;
};

/// Calls `visit` on an operand and on each one inside it.
template <typename OperandType, typename Visitor>
void for_each_part(OperandType& operand, const Visitor& visit) {
  visit(operand);
  for (auto& item : operand.items) for_each_part(item, visit);
}

/// A place in the user's source. Of inlined code, it is the outermost call.
struct Location {
  uint32_t file = 0;  ///< a key of Module::files
  uint32_t line = 0;  ///< 0 if unknown
  uint32_t column = 0;

  auto operator<=>(const Location&) const = default;
};

/// Directives among the instructions (.pragma, .callprototype, .branchtargets, .calltargets) take this
/// form too, with the dot in their mnemonic.
struct Instruction {
  std::string mnemonic;  ///< "ld.global.u32"
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  Location location;
  uint32_t text_line = 0;  ///< where the parser found it
  uint32_t copy = 0;       ///< after coarsening, the merged thread that it works for, from 1; 0 for all

  /// The mnemonic without its modifiers; empty for a directive.
  std::string_view opcode() const { return std::string_view(mnemonic).substr(0, mnemonic.find('.')); }
  /// Whether control may go elsewhere than to the next instruction, for good.
  bool ends_block() const;
  /// Whether the first operand is a result.
  bool has_result() const;

  bool operator==(const Instruction&) const = default;
};

/// Only the last instruction may end the block; control otherwise falls into the next block.
struct Block {
  std::string label;  ///< may be empty
  std::vector<Instruction> instructions;

  bool operator==(const Block&) const = default;
};

enum class StateSpace : uint8_t { kRegister, kParameter, kGlobal, kShared, kLocal, kConstant, kTexture };

/// The directive, without its dot.
std::string_view name_of(StateSpace space);
std::optional<StateSpace> find_state_space(std::string_view name);

struct Initializer {
  /// An element that is an address.
  struct Reference {
    uint64_t offset = 0;
    std::string symbol;
    int64_t addend = 0;
    bool generic = false;
    uint64_t mask = 0;  ///< unless zero, the element is just this byte of the address

    bool operator==(const Reference&) const = default;
  };

  std::vector<std::byte> bytes;       ///< may be shorter than the variable
  std::vector<Reference> references;  ///< by rising offset
  std::string opaque;                 ///< of a sampler or texture, as written

  bool operator==(const Initializer&) const = default;
};

struct Variable {
  std::string name;
  std::string linkage;  ///< ".visible", ".extern", ".weak", ".common" or empty
  StateSpace space = StateSpace::kRegister;
  ScalarType type;
  uint32_t lanes = 1;                ///< of a vector type
  uint32_t declared_alignment = 0;   ///< 0 if natural
  std::optional<uint64_t> elements;  ///< of an array, all dimensions together; 0 if the size is open
  std::string attribute;             ///< ".attribute(.managed)", or a parameter's ".ptr .global .align 4"
  std::optional<Initializer> initializer;

  uint64_t bytes() const { return uint64_t{type.bytes} * lanes * elements.value_or(1); }
  uint32_t alignment() const;
  bool is_external() const { return linkage == ".extern"; }
  bool operator==(const Variable&) const = default;
};

/// A directive between a function's parameters and its body, such as ".maxntid 256, 1, 1".
struct Tuning {
  std::string name;  ///< without the dot
  std::vector<Operand> values;

  bool operator==(const Tuning&) const = default;
};

struct Function {
  std::string name;
  std::string linkage;
  bool is_kernel = false;
  std::vector<Operand> results;     ///< registers or variables
  std::vector<Operand> parameters;  ///< registers or variables
  std::vector<Tuning> tunings;
  std::vector<Variable> registers;  ///< those in use
  std::vector<Variable> variables;
  std::vector<Block> blocks;  ///< empty if it is only declared

  bool is_defined() const { return !blocks.empty(); }
  /// The product of a tuning directive's values, saturated; 0 if it is absent.
  uint32_t tuning(std::string_view directive) const;
  /// The labels among which a `brx.idx` chooses; null if `table` is no .branchtargets list.
  const std::vector<Operand>* branch_targets(const Operand& table) const;

  bool operator==(const Function&) const = default;
};

struct Module {
  std::string version;  ///< "7.0"
  std::string target;   ///< "sm_70, debug"
  uint32_t address_bits = 64;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<std::string, std::string> aliases;  ///< a function's other name, and the function
  std::map<uint32_t, std::string> files;
  std::vector<std::string> verbatim;  ///< debug sections and pragmas, as written

  /// Null if there is no such kernel with a body.
  const Function* find_kernel(std::string_view name) const;
  /// Both return null if there is none. An alias leads to its function.
  const Function* find_function(const std::string& name) const;
  const Variable* find_variable(std::string_view name) const;
};

}  // namespace heddle::ptx::ir
