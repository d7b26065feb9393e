#include "ptx/ir/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include "ptx/ir/limits.h"

namespace heddle::ptx::ir {
namespace {

using Kind = Operand::Kind;

std::string addend_text(uint64_t addend) {
  return addend == 0 ? "" : fmt::format("+{}", static_cast<int64_t>(addend));
}

std::string quoted(std::string_view contents) {
  std::string text = "\"";
  for (const char c : contents) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';  // ptxas takes only ASCII
    text += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return text + '"';
}

std::string reference_text(const Initializer::Reference& reference) {
  const std::string address = (reference.generic ? "generic(" + reference.symbol + ")" : reference.symbol) +
                              addend_text(reference.addend);
  return reference.mask == 0 ? address : fmt::format("{:#x}({})", reference.mask, address);
}

std::string element_text(const ScalarType& type, const std::byte* element) {
  uint64_t bits = 0;
  std::memcpy(&bits, element, std::min<size_t>(type.bytes, sizeof bits));
  if (type.kind != ScalarType::Kind::kFloat) return std::to_string(bits);
  return type.bytes == 4 ? fmt::format("0f{:08X}", bits) : fmt::format("0d{:016X}", bits);
}

std::string initializer_text(const Variable& variable) {
  const Initializer& initializer = *variable.initializer;
  if (!initializer.opaque.empty()) return initializer.opaque;
  constexpr size_t kLeastElementBytes = 3;  // "0, "
  if (initializer.bytes.size() / variable.type.bytes > kMaxTextBytes / kLeastElementBytes) {
    throw std::runtime_error(
        fmt::format("written out, the initial value of '{}' is over the limit of {} bytes of PTX",
                    variable.name, kMaxTextBytes));
  }
  const bool is_vector = variable.lanes > 1;
  auto reference = initializer.references.begin();
  std::string text;
  for (size_t offset = 0; offset < initializer.bytes.size(); offset += variable.type.bytes) {
    if (offset > 0) text += is_vector && offset / variable.type.bytes % variable.lanes == 0 ? "}, {" : ", ";
    const bool is_address = reference != initializer.references.end() && reference->offset == offset;
    text +=
        is_address ? reference_text(*reference++) : element_text(variable.type, &initializer.bytes[offset]);
  }
  if (is_vector) text = "{" + text + "}";
  return variable.elements ? "{" + text + "}" : text;
}

std::string declaration_text(const Variable& variable, const std::string& name) {
  const bool describes_pointee = variable.attribute.starts_with(".ptr");
  std::string text = variable.linkage.empty() ? "." : variable.linkage + " .";
  text += name_of(variable.space);
  if (!variable.attribute.empty() && !describes_pointee) text += " " + variable.attribute;
  if (variable.declared_alignment != 0) text += fmt::format(" .align {}", variable.declared_alignment);
  if (variable.lanes > 1) text += fmt::format(" .v{}", variable.lanes);
  text +=
      fmt::format(" .{} {}{}", variable.type.name, describes_pointee ? variable.attribute + " " : "", name);
  if (variable.elements) text += *variable.elements == 0 ? "[]" : fmt::format("[{}]", *variable.elements);
  if (variable.initializer) text += " = " + initializer_text(variable);
  return text;
}

/// Gives the registers, variables and labels of one function names that are unique without scopes.
class LocalNames {
 public:
  explicit LocalNames(const Function& function) : is_target(function.blocks.size()) {
    const auto note = [&](const Operand& operand) {
      if (operand.kind == Kind::kSymbol) taken_.insert(operand.text.substr(0, operand.text.find('.')));
      if (operand.kind == Kind::kLabel) is_target[operand.index] = true;
    };
    for (const Block& block : function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        for (const Operand& operand : instruction.operands) for_each_part(operand, note);
      }
    }
    for (const Variable& variable : function.variables) variables.push_back(claim(variable.name));
    for (const Variable& variable : function.registers) registers.push_back(claim(variable.name));
    for (size_t block = 0; block < function.blocks.size(); ++block) {
      const std::string& label = function.blocks[block].label;
      labels.push_back(!label.empty() ? claim(label) : is_target[block] ? claim("$L") : "");
    }
  }

  std::vector<std::string> variables, registers, labels;
  std::vector<bool> is_target;  ///< by block

 private:
  std::string claim(const std::string& hint) {
    std::string name = hint;
    while (!taken_.insert(name).second) name = fmt::format("{}${}", hint, ++clashes_[hint]);
    return name;
  }

  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, uint32_t> clashes_;
};

class FunctionPrinter {
 public:
  FunctionPrinter(const Function& function, std::string& text)
      : function_(function), names_(function), text_(text) {}

  void print_prototype() {
    print_signature(!function_.is_defined() || !function_.is_kernel);
    text_ += ";\n";
  }

  void print_definition() {
    text_ += '\n';
    print_signature(true);
    text_ += "\n{\n";
    print_declarations(Kind::kRegister, function_.registers, names_.registers);
    print_declarations(Kind::kVariable, function_.variables, names_.variables);
    for (size_t block = 0; block < function_.blocks.size(); ++block) {
      const std::vector<Instruction>& body = function_.blocks[block].instructions;
      // Before the label, since nothing may come between a label and the directive that it names.
      if (!body.empty()) print_location(body.front().location);
      if (!names_.labels[block].empty()) text_ += names_.labels[block] + ":\n";
      for (const Instruction& instruction : body) {
        print_location(instruction.location);
        text_ += "\t" + instruction_text(instruction) + "\n";
      }
    }
    text_ += "}\n";
  }

  std::vector<std::string> block_texts(size_t block) const {
    std::vector<std::string> texts;
    for (const Instruction& instruction : function_.blocks[block].instructions)
      texts.push_back(instruction_text(instruction));
    if (!texts.empty() && names_.is_target[block]) texts[0].insert(0, names_.labels[block] + ": ");
    return texts;
  }

 private:
  void print_signature(bool with_tunings) {
    if (!function_.linkage.empty()) text_ += function_.linkage + " ";
    text_ += function_.is_kernel ? ".entry " : ".func ";
    if (!function_.results.empty()) text_ += parameters_text(function_.results) + " ";
    text_ += function_.name + parameters_text(function_.parameters);
    if (!with_tunings) return;
    for (const Tuning& tuning : function_.tunings) {
      text_ +=
          fmt::format("\n.{} {}{}", tuning.name, join(tuning.values), tuning.name == "pragma" ? ";" : "");
    }
  }

  std::string parameters_text(const std::vector<Operand>& parameters) const {
    std::string text;
    for (const Operand& parameter : parameters) {
      const auto& declared = parameter.kind == Kind::kRegister ? function_.registers : function_.variables;
      text += text.empty() ? "\n\t" : ",\n\t";
      text += declaration_text(declared[parameter.index], operand_text(parameter));
    }
    return "(" + text + ")";
  }

  void print_declarations(Kind kind, const std::vector<Variable>& declared,
                          const std::vector<std::string>& names) {
    std::vector<bool> in_signature(declared.size());
    for (const auto* list : {&function_.results, &function_.parameters}) {
      for (const Operand& parameter : *list) {
        if (parameter.kind == kind) in_signature[parameter.index] = true;
      }
    }
    for (size_t i = 0; i < declared.size(); ++i) {
      if (!in_signature[i]) text_ += "\t" + declaration_text(declared[i], names[i]) + ";\n";
    }
  }

  void print_location(const Location& location) {
    if (location == location_ || location.file == 0) return;
    location_ = location;
    text_ += fmt::format("\t.loc {} {} {}\n", location.file, location.line, location.column);
  }

  std::string instruction_text(const Instruction& instruction) const {
    std::string text = instruction.guard ? "@" + operand_text(*instruction.guard) + " " : "";
    text += instruction.mnemonic;
    if (!instruction.operands.empty()) text += " " + join(instruction.operands);
    return text + ";";
  }

  std::string join(const std::vector<Operand>& operands, std::string_view separator = ", ") const {
    std::string text;
    for (const Operand& operand : operands) {
      if (&operand != operands.data()) text += separator;
      text += operand_text(operand);
    }
    return text;
  }

  std::string name_text(const Operand& operand, const std::string& name) const {
    const bool is_predicate =
        operand.kind == Kind::kRegister && function_.registers[operand.index].type.is_predicate();
    const char* sign = !operand.negated ? "" : is_predicate ? "!" : "-";
    return sign + name + operand.text + addend_text(operand.bits);
  }

  std::string operand_text(const Operand& operand) const {
    switch (operand.kind) {
      case Kind::kRegister:
        return name_text(operand, names_.registers[operand.index]);
      case Kind::kVariable:
        return name_text(operand, names_.variables[operand.index]);
      case Kind::kSymbol:
        return name_text(operand, "");
      case Kind::kLabel:
        return names_.labels[operand.index];
      case Kind::kInteger:
        return std::to_string(static_cast<int64_t>(operand.bits));
      case Kind::kFloat32:
        return fmt::format("0f{:08X}", operand.bits);
      case Kind::kFloat64:
        return fmt::format("0d{:016X}", operand.bits);
      case Kind::kAddress:
        return "[" + join(operand.items) + "]";
      case Kind::kVector:
        return "{" + join(operand.items) + "}";
      case Kind::kList:
        return "(" + join(operand.items) + ")";
      case Kind::kPair:
        return join(operand.items, "|");
      case Kind::kText:
        break;
    }
    return operand.text;
  }

  const Function& function_;
  LocalNames names_;
  std::string& text_;
  Location location_;
};

}  // namespace

std::string print(const Module& module) {
  std::string text = fmt::format(".version {}\n.target {}\n.address_size {}\n\n", module.version,
                                 module.target, module.address_bits);
  // Variables and bodies may name any function, so all are declared first.
  for (const Function& function : module.functions) FunctionPrinter(function, text).print_prototype();
  for (const Variable& variable : module.variables) text += declaration_text(variable, variable.name) + ";\n";
  for (const Function& function : module.functions) {
    if (function.is_defined()) FunctionPrinter(function, text).print_definition();
  }
  for (const auto& [alias, function] : module.aliases)
    text += fmt::format(".alias {}, {};\n", alias, function);
  for (const auto& [number, path] : module.files) text += fmt::format(".file {} {}\n", number, quoted(path));
  for (const std::string& directive : module.verbatim) text += directive + "\n";
  return text;
}

std::vector<std::vector<std::string>> print_instructions(const Function& function) {
  std::string unused;
  const FunctionPrinter printer(function, unused);
  std::vector<std::vector<std::string>> texts(function.blocks.size());
  for (size_t block = 0; block < texts.size(); ++block) texts[block] = printer.block_texts(block);
  return texts;
}

}  // namespace heddle::ptx::ir
