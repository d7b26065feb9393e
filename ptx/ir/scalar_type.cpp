#include "ptx/ir/scalar_type.h"

#include <array>

namespace heddle::ptx::ir {

std::optional<ScalarType> find_type(std::string_view name) {
  using enum ScalarType::Kind;
  static constexpr auto kTypes = std::to_array<ScalarType>({
      {"b8", kBits, 1},       {"b16", kBits, 2},       {"b32", kBits, 4},          {"b64", kBits, 8},
      {"u8", kUnsigned, 1},   {"u16", kUnsigned, 2},   {"u32", kUnsigned, 4},      {"u64", kUnsigned, 8},
      {"s8", kSigned, 1},     {"s16", kSigned, 2},     {"s32", kSigned, 4},        {"s64", kSigned, 8},
      {"f16", kBits, 2},      {"f16x2", kBits, 4},     {"f32", kFloat, 4},         {"f64", kFloat, 8},
      {"bf16", kBits, 2},     {"bf16x2", kBits, 4},    {"b128", kBits, 16},        {"pred", kPredicate, 1},
      {"texref", kOpaque, 8}, {"surfref", kOpaque, 8}, {"samplerref", kOpaque, 8},
  });
  for (const ScalarType& type : kTypes) {
    if (type.name == name) return type;
  }
  return std::nullopt;
}

}  // namespace heddle::ptx::ir
