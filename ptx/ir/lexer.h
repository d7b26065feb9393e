// Splits PTX text into tokens, one ahead of the parser.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::ptx::ir {

struct Token {
  enum class Kind : uint8_t {
    kEnd,
    kWord,       ///< a name or a mnemonic, with any dotted parts: "%tid.x", "ld.shared::cta.u32"
    kDirective,  ///< a dot and one part: ".reg"
    kInteger,
    kFloat32,
    kFloat64,
    kString,
    kPunctuation,
  };

  Kind kind = Kind::kEnd;
  std::string_view text;
  uint64_t bits = 0;  ///< of a number
  uint32_t line = 1;
};

/// Every error is a std::runtime_error whose message starts with "origin:line:".
class Lexer {
 public:
  /// The text and its name must outlive the lexer and its tokens.
  Lexer(std::string_view text, std::string_view origin);

  const Token& peek() const { return token_; }
  bool at(Token::Kind kind) const { return token_.kind == kind; }
  bool at(std::string_view text) const { return token_.text == text; }

  Token take();
  /// Takes the next token if it is `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// `what` describes the token in an error: "a label".
  Token expect(Token::Kind kind, std::string_view what);
  uint32_t expect_number(std::string_view what);
  /// A word without dotted parts.
  std::string_view expect_name(std::string_view what);
  /// The contents of a string, with escapes decoded.
  std::string expect_string(std::string_view what);

  /// Takes tokens up to, but not including, `text`.
  void skip_to(std::string_view text);
  /// The text from an earlier token to the last one taken.
  std::string text_since(const Token& first) const;

  [[noreturn]] void fail(std::string_view message) const { fail_at(token_.line, message); }
  [[noreturn]] void fail_at(uint32_t line, std::string_view message) const;
  [[noreturn]] void fail_expecting(std::string_view what) const;
  /// Fails, naming `what` and the limit, if `count` is past it.
  void check_limit(uint64_t count, uint64_t limit, std::string_view what) const;

 private:
  char look(size_t ahead = 0) const {
    return position_ + ahead < text_.size() ? text_[position_ + ahead] : '\0';
  }
  void skip_blanks();
  void skip_block_comment();
  Token::Kind scan();
  void scan_modifier();
  void scan_string();
  Token::Kind scan_number();
  Token::Kind scan_decimal_float(size_t start);
  void convert(std::string_view digits, int base);

  std::string_view text_;
  std::string_view origin_;
  size_t position_ = 0;
  size_t taken_end_ = 0;
  uint32_t line_ = 1;
  Token token_;
};

}  // namespace heddle::ptx::ir
