#include "ptx/ir/function_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "ptx/ir/limits.h"
#include "ptx/ir/literal_parser.h"

namespace heddle::ptx::ir {
namespace {

using Kind = Operand::Kind;

bool is_label(const Operand& operand) { return operand.kind == Kind::kLabel; }

bool is_tuning(const Token& token) {
  for (const char* name : {".maxntid", ".reqntid", ".minnctapersm", ".maxnctapersm", ".maxnreg", ".noreturn",
                           ".pragma", ".reqnctapercluster", ".explicitcluster", ".maxclusterrank",
                           ".blocksareclusters", ".abi_preserve", ".abi_preserve_control"}) {
    if (token.text == name) return true;
  }
  return false;
}

/// The rest of a directive, as written, and its semicolon.
Operand parse_text(Lexer& lexer) {
  const Token first = lexer.peek();
  lexer.skip_to(";");
  Operand text{.kind = Kind::kText, .text = lexer.text_since(first)};
  lexer.take();
  return text;
}

/// A register of 128 bits is split in two, so what moves it moves a vector.
void move_halves_of_128_bits(Instruction& instruction) {
  constexpr std::string_view kWhole = ".b128";
  const std::string_view mnemonic = instruction.mnemonic;
  if (!mnemonic.ends_with(kWhole) || mnemonic.starts_with("atom.")) return;
  instruction.mnemonic = fmt::format("{}.v2.b64", mnemonic.substr(0, mnemonic.size() - kWhole.size()));
}

}  // namespace

Function FunctionParser::parse() && {
  function_.is_kernel = lexer_.take().text == ".entry";
  scopes_.open();
  if (!function_.is_kernel) function_.results = parse_parameters();
  function_.name = lexer_.expect_name("a function's name");
  function_.parameters = parse_parameters();
  parse_tunings();
  if (lexer_.at("{")) {
    parse_body();
  } else {
    lexer_.expect(";");
  }
  return std::move(function_);
}

std::vector<Operand> FunctionParser::parse_parameters() {
  std::vector<Operand> parameters;
  if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
  do {
    Declaration declaration = declarations_.parse_parameter();
    if (function_.is_kernel && declaration.variable.space != StateSpace::kParameter) {
      lexer_.fail("a kernel's parameter must be in .param space");
    }
    const std::string name = declaration.variable.name;
    declare(std::move(declaration));
    parameters.push_back(scopes_.resolve(name));
    lexer_.check_limit(parameters.size(), kMaxOperands, "parameters");
  } while (lexer_.accept(","));
  lexer_.expect(")");
  return parameters;
}

void FunctionParser::parse_tunings() {
  while (is_tuning(lexer_.peek())) {
    Tuning& tuning = function_.tunings.emplace_back();
    tuning.name = lexer_.take().text.substr(1);
    if (tuning.name == "pragma") {
      tuning.values.push_back(parse_text(lexer_));
    } else if (lexer_.at(Token::Kind::kInteger)) {
      do {
        tuning.values.push_back({.bits = lexer_.expect_number("a count")});
        lexer_.check_limit(tuning.values.size(), 3, "values in a tuning directive");
      } while (lexer_.accept(","));
    }
  }
}

void FunctionParser::parse_body() {
  function_.blocks.emplace_back();
  do {
    if (lexer_.accept("{")) {
      lexer_.check_limit(scopes_.depth(), kMaxNesting, "levels of nesting");
      scopes_.open();
    } else if (lexer_.accept("}")) {
      scopes_.close();
    } else if (!lexer_.accept(";")) {
      parse_statement();
    }
  } while (scopes_.depth() > 1);

  for (const Block& block : function_.blocks) {
    for (const Instruction& instruction : block.instructions) check_branch(instruction);
  }
}

void FunctionParser::parse_statement() {
  if (lexer_.at(Token::Kind::kDirective)) return parse_directive();
  Instruction instruction;
  if (lexer_.accept("@")) {
    const bool negated = lexer_.accept("!");
    instruction.guard = scopes_.resolve(lexer_.expect_name("a predicate"));
    instruction.guard->negated = negated;
    if (instruction.guard->kind != Kind::kRegister ||
        !function_.registers[instruction.guard->index].type.is_predicate()) {
      lexer_.fail("a guard must be a declared predicate");
    }
  }
  const Token word = lexer_.expect(Token::Kind::kWord, "an instruction, a label or '}'");
  if (!instruction.guard && word.text.find('.') == std::string_view::npos && lexer_.accept(":")) {
    start_block(word);
  } else {
    parse_instruction(std::move(instruction), word);
  }
}

void FunctionParser::parse_directive() {
  const Token directive = lexer_.peek();
  if (lexer_.accept(".loc")) return parse_location();

  Instruction instruction;
  instruction.mnemonic = directive.text;
  if (lexer_.accept(".pragma") || lexer_.accept(".callprototype")) {
    instruction.operands.push_back(parse_text(lexer_));
  } else if (lexer_.accept(".branchtargets") || lexer_.accept(".calltargets")) {
    instruction.operands = parse_operands(";", 0);
  } else {
    const std::string linkage = declarations_.parse_linkage();
    if (!declarations_.at_declaration()) lexer_.fail_expecting("a directive that a function may hold");
    for (Declaration& declaration : declarations_.parse_statement(linkage)) declare(std::move(declaration));
    return;
  }
  append(std::move(instruction), directive.line);
}

void FunctionParser::parse_location() {
  const Location position = parse_position();
  location_ = position;
  if (lexer_.accept(",")) {
    lexer_.expect("function_name");
    lexer_.skip_to(",");
    lexer_.take();
    lexer_.expect("inlined_at");
    const Location caller = parse_position();
    const auto outer = attributed_.find(caller);
    if (!user_files_.contains(position.file)) location_ = outer == attributed_.end() ? caller : outer->second;
  }
  attributed_[position] = location_;
}

Location FunctionParser::parse_position() {
  return {lexer_.expect_number("a file's number"), lexer_.expect_number("a line"),
          lexer_.expect_number("a column")};
}

void FunctionParser::parse_instruction(Instruction instruction, const Token& mnemonic) {
  instruction.mnemonic = mnemonic.text;
  while (lexer_.at(Token::Kind::kDirective)) instruction.mnemonic += lexer_.take().text;
  lexer_.check_limit(instruction.mnemonic.size(), kMaxWordBytes, "bytes in a token");
  move_halves_of_128_bits(instruction);
  instruction.operands = parse_operands(";", 0, instruction.opcode() == "call");
  append(std::move(instruction), mnemonic.line);
}

std::vector<Operand> FunctionParser::parse_operands(std::string_view closer, unsigned depth, bool has_lists) {
  lexer_.check_limit(depth, kMaxNesting, "levels of nesting");
  std::vector<Operand> operands;
  if (lexer_.accept(closer)) return operands;
  operands.reserve(depth == 0 ? 4 : 1);
  do {
    Operand operand = parse_operand(depth, has_lists);
    // LLVM may put a label for its debug information in the middle of a call.
    if (has_lists && lexer_.accept(":")) operand = parse_operand(depth, has_lists);
    if (!operand.is_literal() && lexer_.accept("|")) {
      operand = {.kind = Kind::kPair, .items = {operand, parse_name()}};
    }
    operands.push_back(std::move(operand));
    lexer_.check_limit(operands.size(), kMaxOperands, "operands");
  } while (lexer_.accept(","));
  lexer_.expect(closer);
  return operands;
}

Operand FunctionParser::parse_operand(unsigned depth, bool has_lists) {
  if (lexer_.at(Token::Kind::kWord)) return parse_name();
  if (lexer_.accept("[")) return {.kind = Kind::kAddress, .items = parse_operands("]", depth + 1)};
  if (lexer_.accept("{")) return {.kind = Kind::kVector, .items = parse_operands("}", depth + 1)};
  if (has_lists && lexer_.accept("(")) return {.kind = Kind::kList, .items = parse_operands(")", depth + 1)};

  const bool minus = lexer_.accept("-");
  if (!minus && !lexer_.accept("!")) return parse_literal(lexer_);
  if (!lexer_.at(Token::Kind::kWord)) {
    return minus ? parse_literal(lexer_, true) : Operand{.bits = parse_literal(lexer_).bits == 0 ? 1U : 0U};
  }
  Operand operand = parse_name();
  operand.negated = true;
  return operand;
}

Operand FunctionParser::parse_name() {
  Operand operand = scopes_.split(scopes_.resolve(lexer_.expect(Token::Kind::kWord, "a name").text));
  operand.bits = parse_addend(lexer_);
  return operand;
}

void FunctionParser::declare(Declaration declaration) {
  const std::string name = declaration.variable.name;
  const uint32_t line = declaration.text_line;
  if (!scopes_.declare(std::move(declaration)))
    lexer_.fail_at(line, fmt::format("'{}' is declared twice", name));
}

void FunctionParser::start_block(const Token& label) {
  lexer_.check_limit(++instructions_, kMaxInstructions, "instructions and labels");
  const Block& last = function_.blocks.back();
  if (!last.label.empty() || !last.instructions.empty()) function_.blocks.emplace_back();
  function_.blocks.back().label = label.text;
  if (!scopes_.declare_label(label.text, function_.blocks.size() - 1)) {
    lexer_.fail_at(label.line, fmt::format("label '{}' is defined twice", label.text));
  }
}

void FunctionParser::append(Instruction instruction, uint32_t line) {
  lexer_.check_limit(++instructions_, kMaxInstructions, "instructions and labels");
  const std::vector<Instruction>& last = function_.blocks.back().instructions;
  if (!last.empty() && last.back().ends_block()) function_.blocks.emplace_back();
  instruction.location = location_;
  instruction.text_line = line;
  function_.blocks.back().instructions.push_back(std::move(instruction));
}

/// Analyses rely on each branch leading to labels.
void FunctionParser::check_branch(const Instruction& instruction) const {
  const std::vector<Operand>& operands = instruction.operands;
  const std::string_view mnemonic = instruction.mnemonic;
  if (instruction.opcode() == "bra" || mnemonic == ".branchtargets") {
    if (operands.empty() || !std::ranges::all_of(operands, is_label)) {
      lexer_.fail_at(instruction.text_line, "a branch's target is not a label in scope");
    }
  } else if (instruction.opcode() == "brx") {
    if (operands.size() != 2 || function_.branch_targets(operands[1]) == nullptr) {
      lexer_.fail_at(instruction.text_line, "an indexed branch needs an index and a .branchtargets list");
    }
  }
}

}  // namespace heddle::ptx::ir
