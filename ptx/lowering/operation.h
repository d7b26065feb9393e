// What lowering knows about a register-to-register instruction.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "ptx/semantics/semantics.h"

namespace heddle::ptx::lowering {

/// The instructions that the optimisations look for.
enum class Idiom : uint8_t {
  kOther,
  kMove,
  kAdd,
  kSubtract,
  kMultiply,
  kMultiplyWide,
  kMultiplyAdd,  ///< plain or widening
  kShiftLeft,
  kSelect,
  kPredicateXor,
  kExtend,    ///< 32 to 64 bits
  kTruncate,  ///< 64 to 32 bits
};

struct Operation {
  Semantics semantics;
  Idiom idiom = Idiom::kOther;
  bool is_signed = false;
  /// Computes the result's low half from the sources' low halves. Empty if nothing does.
  std::string_view narrow_form;
};

class OperationTable {
 public:
  /// Null if the mnemonic is not supported. The pointer lives as long as the table.
  const Operation* find(std::string_view mnemonic);

 private:
  std::map<std::string, std::optional<Operation>, std::less<>> operations_;
};

}  // namespace heddle::ptx::lowering
