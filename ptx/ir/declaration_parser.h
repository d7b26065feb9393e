// Reads the declarations of variables, registers and parameters.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ptx/ir/lexer.h"
#include "ptx/ir/module.h"

namespace heddle::ptx::ir {

struct Declaration {
  Variable variable;
  std::optional<uint32_t> series;  ///< "%r<8>" declares %r0 to %r7
  uint32_t text_line = 0;
};

class DeclarationParser {
 public:
  explicit DeclarationParser(Lexer& lexer) : lexer_(lexer) {}

  /// Takes a linkage directive if one comes next.
  std::string parse_linkage();
  bool at_declaration() const;

  /// From the state space to the semicolon.
  std::vector<Declaration> parse_statement(const std::string& linkage);
  Declaration parse_parameter();

 private:
  using Dimensions = std::vector<uint64_t>;

  Variable parse_specifiers();
  void parse_specifier(Variable& variable, bool& typed);
  uint32_t parse_alignment();
  Declaration parse_declarator(const Variable& specifiers);
  Dimensions parse_dimensions(Variable& variable);
  void parse_initializer(Variable& variable, Dimensions dimensions);
  uint64_t parse_elements(Variable& variable, const Dimensions& dimensions, size_t level, uint64_t offset);
  void parse_element(Variable& variable, uint64_t offset);
  Initializer::Reference parse_reference(uint64_t offset);

  Lexer& lexer_;
  uint64_t declarations_ = 0;
  uint64_t initial_bytes_ = 0;
};

}  // namespace heddle::ptx::ir
