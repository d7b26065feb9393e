#include "ptx/ir/literal_parser.h"

#include "ptx/ir/limits.h"

namespace heddle::ptx::ir {
namespace {

/// How tightly a binary operator binds; 0 for any other token.
int precedence(const Token& token) {
  if (token.kind != Token::Kind::kPunctuation) return 0;
  switch (token.text[0]) {
    case '|':
      return 1;
    case '^':
      return 2;
    case '&':
      return 3;
    case '<':
    case '>':
      return token.text.size() == 2 ? 4 : 0;
    case '+':
    case '-':
      return 5;
    case '*':
    case '/':
    case '%':
      return 6;
    default:
      return 0;
  }
}

uint64_t apply(const Lexer& lexer, char operation, uint64_t left, uint64_t right) {
  switch (operation) {
    case '|':
      return left | right;
    case '^':
      return left ^ right;
    case '&':
      return left & right;
    case '<':
      return left << (right & 63);
    case '>':
      return static_cast<int64_t>(left) >> (right & 63);
    case '+':
      return left + right;
    case '-':
      return left - right;
    case '*':
      return left * right;
    default:
      break;
  }
  if (right == 0) lexer.fail("a constant is divided by zero");
  if (operation == '%') return left % right;
  return right == UINT64_MAX ? -left : static_cast<int64_t>(left) / static_cast<int64_t>(right);
}

uint64_t parse_unary(Lexer& lexer, unsigned depth);

/// Extends `left` by the operators that bind more tightly than `floor`.
uint64_t parse_binary(Lexer& lexer, uint64_t left, int floor, unsigned depth) {
  while (precedence(lexer.peek()) > floor) {
    const Token operation = lexer.take();
    const uint64_t right = parse_binary(lexer, parse_unary(lexer, depth), precedence(operation), depth);
    left = apply(lexer, operation.text[0], left, right);
  }
  return left;
}

uint64_t parse_unary(Lexer& lexer, unsigned depth) {
  if (lexer.at(Token::Kind::kInteger)) return lexer.take().bits;
  lexer.check_limit(++depth, kMaxNesting, "levels of nesting");
  if (lexer.accept("-")) return -parse_unary(lexer, depth);
  if (lexer.accept("+")) return parse_unary(lexer, depth);
  if (lexer.accept("~")) return ~parse_unary(lexer, depth);
  if (lexer.accept("!")) return parse_unary(lexer, depth) == 0 ? 1 : 0;
  if (!lexer.accept("(")) lexer.fail_expecting("a value");
  const uint64_t value = parse_binary(lexer, parse_unary(lexer, depth), 0, depth);
  lexer.expect(")");
  return value;
}

}  // namespace

Operand parse_literal(Lexer& lexer, bool negative) {
  negative = negative != lexer.accept("-");
  const uint64_t sign = negative ? 1 : 0;
  if (lexer.at(Token::Kind::kFloat32)) {
    return {.kind = Operand::Kind::kFloat32, .bits = lexer.take().bits ^ sign << 31};
  }
  if (lexer.at(Token::Kind::kFloat64)) {
    return {.kind = Operand::Kind::kFloat64, .bits = lexer.take().bits ^ sign << 63};
  }
  const uint64_t first = parse_unary(lexer, 0);
  return {.kind = Operand::Kind::kInteger, .bits = parse_binary(lexer, negative ? -first : first, 0, 0)};
}

uint64_t parse_addend(Lexer& lexer) {
  return lexer.at("+") || lexer.at("-") ? parse_binary(lexer, 0, 0, 0) : 0;
}

}  // namespace heddle::ptx::ir
