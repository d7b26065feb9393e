#include "ptx/ir/declaration_parser.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "ptx/ir/limits.h"
#include "ptx/ir/literal_parser.h"

namespace heddle::ptx::ir {
namespace {

std::optional<StateSpace> space_of(const Token& token) {
  return token.kind == Token::Kind::kDirective ? find_state_space(token.text.substr(1)) : std::nullopt;
}

bool selects_one_byte(uint64_t mask) {
  return mask != 0 && mask == uint64_t{0xff} << std::countr_zero(mask) / 8 * 8;
}

}  // namespace

std::string DeclarationParser::parse_linkage() {
  for (const char* linkage : {".visible", ".extern", ".weak", ".common"}) {
    if (lexer_.accept(linkage)) return linkage;
  }
  return {};
}

bool DeclarationParser::at_declaration() const { return space_of(lexer_.peek()).has_value(); }

std::vector<Declaration> DeclarationParser::parse_statement(const std::string& linkage) {
  Variable specifiers = parse_specifiers();
  specifiers.linkage = linkage;
  std::vector<Declaration> declarations;
  do {
    declarations.push_back(parse_declarator(specifiers));
    lexer_.check_limit(declarations.size(), kMaxOperands, "names in a declaration");
  } while (lexer_.accept(","));
  lexer_.expect(";");
  return declarations;
}

Declaration DeclarationParser::parse_parameter() {
  if (!lexer_.at(".param") && !lexer_.at(".reg")) lexer_.fail_expecting("a parameter");
  Declaration declaration = parse_declarator(parse_specifiers());
  if (declaration.series) lexer_.fail("a parameter cannot be a series");
  return declaration;
}

Variable DeclarationParser::parse_specifiers() {
  if (!at_declaration()) lexer_.fail_expecting("a state space");
  Variable variable;
  variable.space = *space_of(lexer_.take());
  bool typed = false;
  while (lexer_.at(Token::Kind::kDirective)) parse_specifier(variable, typed);
  if (!typed) lexer_.fail_expecting("a type");
  lexer_.check_limit(variable.attribute.size(), kMaxAttributeBytes, "bytes in an attribute");
  return variable;
}

void DeclarationParser::parse_specifier(Variable& variable, bool& typed) {
  const Token first = lexer_.peek();
  if (const auto type = find_type(first.text.substr(1)); type && !typed) {
    lexer_.take();
    variable.type = *type;
    typed = true;
  } else if (lexer_.accept(".align")) {
    variable.declared_alignment = parse_alignment();
  } else if (lexer_.accept(".v2") || lexer_.accept(".v4") || lexer_.accept(".v8")) {
    variable.lanes = first.text.back() - '0';
  } else if (lexer_.accept(".attribute")) {
    lexer_.skip_to(")");
    while (lexer_.accept(")")) variable.attribute = lexer_.text_since(first);
  } else if (lexer_.accept(".ptr")) {
    if (at_declaration()) lexer_.take();
    if (lexer_.accept(".align")) parse_alignment();
    variable.attribute = lexer_.text_since(first);
  } else {
    lexer_.fail_expecting(typed ? "a name" : "a type");
  }
}

uint32_t DeclarationParser::parse_alignment() {
  const uint32_t alignment = lexer_.expect_number("an alignment");
  if (!std::has_single_bit(alignment)) lexer_.fail("an alignment must be a power of two");
  lexer_.check_limit(alignment, kMaxAlignment, "bytes of alignment");
  return alignment;
}

Declaration DeclarationParser::parse_declarator(const Variable& specifiers) {
  lexer_.check_limit(++declarations_, kMaxDeclarations, "declarations");
  Declaration declaration{specifiers, std::nullopt, lexer_.peek().line};
  Variable& variable = declaration.variable;
  variable.name = lexer_.expect_name("a name");
  if (variable.space != StateSpace::kRegister) {
    Dimensions dimensions = parse_dimensions(variable);
    if (lexer_.accept("=")) parse_initializer(variable, std::move(dimensions));
  } else if (lexer_.accept("<")) {
    declaration.series = lexer_.expect_number("a count of registers");
    lexer_.expect(">");
  }
  return declaration;
}

DeclarationParser::Dimensions DeclarationParser::parse_dimensions(Variable& variable) {
  Dimensions dimensions;
  uint64_t bytes = variable.bytes();
  while (lexer_.accept("[")) {
    const uint64_t extent = lexer_.at("]") ? 0 : parse_literal(lexer_).bits;
    if (extent == 0 && !dimensions.empty()) lexer_.fail("only an array's first dimension may be open");
    bytes = extent > kMaxVariableBytes / bytes ? UINT64_MAX : bytes * std::max<uint64_t>(extent, 1);
    lexer_.check_limit(bytes, kMaxVariableBytes, "bytes in a variable");
    variable.elements = variable.elements.value_or(1) * extent;
    dimensions.push_back(extent);
    lexer_.check_limit(dimensions.size(), kMaxNesting, "dimensions");
    lexer_.expect("]");
  }
  return dimensions;
}

void DeclarationParser::parse_initializer(Variable& variable, Dimensions dimensions) {
  if (variable.space != StateSpace::kGlobal && variable.space != StateSpace::kConstant) {
    lexer_.fail("only global and constant variables can have an initial value");
  }
  variable.initializer.emplace();
  if (variable.type.kind == ScalarType::Kind::kOpaque) {
    const Token first = lexer_.peek();
    lexer_.expect("{");
    lexer_.skip_to("}");
    lexer_.take();
    variable.initializer->opaque = lexer_.text_since(first);
    return;
  }
  if (variable.lanes > 1) dimensions.push_back(variable.lanes);
  const uint64_t bytes = parse_elements(variable, dimensions, 0, 0);
  if (variable.elements == 0) variable.elements = bytes / (variable.type.bytes * variable.lanes);
  lexer_.check_limit(variable.bytes(), kMaxVariableBytes, "bytes in a variable");
}

/// Returns the bytes that the given elements span.
uint64_t DeclarationParser::parse_elements(Variable& variable, const Dimensions& dimensions, size_t level,
                                           uint64_t offset) {
  uint64_t stride = variable.type.bytes;
  if (level == dimensions.size()) {
    parse_element(variable, offset);
    return stride;
  }
  for (size_t inner = level + 1; inner < dimensions.size(); ++inner) stride *= dimensions[inner];
  uint64_t count = 0;
  lexer_.expect("{");
  do {
    if (count == dimensions[level] && count > 0) lexer_.fail("too many initial values");
    parse_elements(variable, dimensions, level + 1, offset + stride * count++);
  } while (lexer_.accept(","));
  lexer_.expect("}");
  return stride * count;
}

void DeclarationParser::parse_element(Variable& variable, uint64_t offset) {
  Initializer& initializer = *variable.initializer;
  initial_bytes_ += offset + variable.type.bytes - initializer.bytes.size();
  lexer_.check_limit(initial_bytes_, kMaxInitialBytes, "bytes of initial values");
  initializer.bytes.resize(offset + variable.type.bytes);

  if (lexer_.at(Token::Kind::kWord)) return initializer.references.push_back(parse_reference(offset));
  uint64_t bits = parse_literal(lexer_).encode(variable.type);
  if (lexer_.accept("(")) {
    const uint64_t mask = std::exchange(bits, 0);
    if (!selects_one_byte(mask) || variable.type.kind == ScalarType::Kind::kFloat) {
      lexer_.fail("a mask must select one byte, for an integer");
    }
    if (lexer_.at(Token::Kind::kWord)) {
      initializer.references.push_back(parse_reference(offset));
      initializer.references.back().mask = mask;
    } else {
      bits = (parse_literal(lexer_).bits & mask) >> std::countr_zero(mask);
    }
    lexer_.expect(")");
  }
  std::memcpy(&initializer.bytes[offset], &bits, std::min<size_t>(variable.type.bytes, sizeof bits));
}

Initializer::Reference DeclarationParser::parse_reference(uint64_t offset) {
  Initializer::Reference reference;
  reference.offset = offset;
  reference.symbol = lexer_.expect_name("a name");
  if (reference.symbol == "generic" && lexer_.accept("(")) {
    reference.generic = true;
    reference.symbol = lexer_.expect_name("a name");
    lexer_.expect(")");
  }
  reference.addend = static_cast<int64_t>(parse_addend(lexer_));
  return reference;
}

}  // namespace heddle::ptx::ir
