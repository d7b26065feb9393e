// Matches mnemonics against syntax lines like those of the PTX specification.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace heddle::ptx::semantics {

/// A mnemonic cut at its dots.
struct Mnemonic {
  explicit Mnemonic(std::string_view text);

  std::string_view opcode;
  std::vector<std::string_view> modifiers;
};

/// A syntax line, in pieces that are string literals: {"add rn|rz? ftz?", "f32"}.
///
/// Blanks separate its slots, of which the first is the opcode. A slot takes one of the words between
/// its bars, and may stay empty if it ends in '?'. Types must keep their order; other words need not.
using Syntax = std::initializer_list<const char*>;

/// Numbers syntax lines from zero, in the order in which they are added.
class SyntaxIndex {
 public:
  void add(Syntax syntax);

  /// The first line that accepts the mnemonic.
  std::optional<size_t> find(const Mnemonic& mnemonic) const;

 private:
  struct Slot {
    std::vector<std::string_view> words;
    bool optional = false;
  };
  using Line = std::vector<Slot>;

  static bool accepts(const Line& line, const Mnemonic& mnemonic);

  std::vector<Line> lines_;
  std::unordered_map<std::string_view, std::vector<size_t>> lines_by_opcode_;
};

/// A value for each syntax line.
template <typename Value>
class SyntaxTable {
 public:
  [[gnu::noinline]] void add(Syntax syntax, const Value& value) {
    index_.add(syntax);
    values_.push_back(value);
  }

  /// Returns null if no line accepts the mnemonic.
  const Value* find(const Mnemonic& mnemonic) const {
    const std::optional<size_t> line = index_.find(mnemonic);
    return line ? &values_[*line] : nullptr;
  }

 private:
  SyntaxIndex index_;
  std::vector<Value> values_;
};

/// A table that the given functions fill on first use. It is never destroyed, since a program may
/// launch kernels from its own static destructors.
template <typename Value, auto... kFill>
const SyntaxTable<Value>& lasting_table() {
  static const SyntaxTable<Value>* const table = [] {
    auto* filled = new SyntaxTable<Value>;
    (kFill(*filled), ...);
    return filled;
  }();
  return *table;
}

}  // namespace heddle::ptx::semantics
