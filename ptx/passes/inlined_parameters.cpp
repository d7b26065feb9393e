#include "ptx/passes/inlined_parameters.h"

#include <fmt/core.h>

#include <map>
#include <span>
#include <utility>

#include "ptx/analysis/effects.h"
#include "ptx/passes/builder.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx {
namespace {

using Kind = ir::Operand::Kind;

struct Word {
  uint32_t bytes = 0;
  std::optional<ir::Operand> home{};
};

struct Parameter {
  std::map<uint64_t, Word> words;  ///< by offset
  bool needs_memory = false;
};

std::span<const ir::Operand> data_of(const ir::Instruction& access) {
  const ir::Operand& data = access.opcode() == "st" ? access.operands.back() : access.operands[0];
  return data.kind == Kind::kVector ? std::span(data.items) : std::span(&data, 1);
}

class Dissolver {
 public:
  Dissolver(ir::Function& kernel, const std::set<uint32_t>& variables) : kernel_(kernel) {
    for (const uint32_t index : variables) parameters_[index];
  }

  void run() {
    for (const ir::Block& block : kernel_.blocks) {
      for (const ir::Instruction& instruction : block.instructions) note(instruction);
    }
    for (auto& [index, parameter] : parameters_) {
      kernel_.variables[index].space = ir::StateSpace::kLocal;
      uint64_t end = 0;
      for (const auto& [offset, word] : parameter.words)
        parameter.needs_memory |= std::exchange(end, offset + word.bytes) > offset;
    }
    for (ir::Block& block : kernel_.blocks) {
      for (ir::Instruction& instruction : std::exchange(block.instructions, {}))
        rewrite(std::move(instruction), block);
    }
  }

 private:
  Parameter* parameter_at(const ir::Operand* operand) {
    const auto found = operand != nullptr && operand->kind == Kind::kVariable
                           ? parameters_.find(operand->index)
                           : parameters_.end();
    return found != parameters_.end() ? &found->second : nullptr;
  }

  void note(const ir::Instruction& instruction) {
    const ir::Operand* place = analysis::address_of(instruction);
    Parameter* parameter = parameter_at(place);
    // The address of an argument is one in local memory, but `ld.param` and `cvta.param` would not say so.
    const bool is_indirect = analysis::space_of(instruction) == ir::StateSpace::kParameter &&
                             (place == nullptr || place->kind != Kind::kVariable);
    has_indirect_access_ |= is_indirect;
    if (parameter != nullptr) return note_words(*parameter, instruction, place->bits);
    analysis::for_each_operand(instruction, [&](const ir::Operand& part) {
      Parameter* named = parameter_at(&part);
      if (named != nullptr) has_taken_address_ = named->needs_memory = true;
    });
    if (has_indirect_access_ && has_taken_address_)
      throw Refusal("a function that it calls reads an argument through its address");
  }

  void note_words(Parameter& parameter, const ir::Instruction& access, uint64_t offset) const {
    const uint32_t bytes = analysis::type_of(access).value_or(ir::ScalarType{.bytes = 0}).bytes;
    for (const ir::Operand& element : data_of(access)) {
      const bool fits = element.kind == Kind::kRegister ? kernel_.registers[element.index].type.bytes == bytes
                                                        : element.is_literal();
      const Word& word = parameter.words.try_emplace(offset, Word{bytes}).first->second;
      parameter.needs_memory |= !fits || word.bytes != bytes || bytes < 2;
      offset += bytes;
    }
  }

  void rewrite(ir::Instruction instruction, ir::Block& block) {
    const ir::Operand* place = analysis::address_of(instruction);
    Parameter* parameter = parameter_at(place);
    if (parameter == nullptr || parameter->needs_memory) {
      const size_t space = instruction.mnemonic.find(".param");
      if (parameter != nullptr && space != std::string::npos)
        instruction.mnemonic.replace(space, instruction.mnemonic.find('.', space + 1) - space, ".local");
      return block.instructions.push_back(std::move(instruction));
    }
    uint64_t offset = place->bits;
    for (const ir::Operand& element : data_of(instruction)) {
      Word& word = parameter->words.at(offset);
      if (!word.home)
        word.home = Builder(kernel_).new_register(fmt::format("b{}", 8 * word.bytes), "%argument");
      ir::Instruction& move = block.instructions.emplace_back(instruction);
      move.mnemonic = move_of(*analysis::type_of(instruction));
      move.operands =
          instruction.opcode() == "st" ? std::vector{*word.home, element} : std::vector{element, *word.home};
      offset += word.bytes;
    }
  }

  ir::Function& kernel_;
  std::map<uint32_t, Parameter> parameters_;
  bool has_indirect_access_ = false;
  bool has_taken_address_ = false;
};

}  // namespace

void dissolve_parameters(ir::Function& kernel, const std::set<uint32_t>& variables) {
  if (!variables.empty()) Dissolver(kernel, variables).run();
}

}  // namespace heddle::ptx
