// PTX's fundamental types.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace heddle::ptx::ir {

struct ScalarType {
  enum class Kind : uint8_t { kBits, kUnsigned, kSigned, kFloat, kPredicate, kOpaque };

  std::string_view name = "b32";  ///< without the dot
  Kind kind = Kind::kBits;
  uint8_t bytes = 4;

  bool is_signed() const { return kind == Kind::kSigned; }
  bool is_predicate() const { return kind == Kind::kPredicate; }
  bool operator==(const ScalarType&) const = default;
};

std::optional<ScalarType> find_type(std::string_view name);

}  // namespace heddle::ptx::ir
