// Reads numbers, which PTX lets a program write as constant expressions.
#pragma once

#include <cstdint>

#include "ptx/ir/lexer.h"
#include "ptx/ir/module.h"

namespace heddle::ptx::ir {

/// A float, or an expression of integers with C's arithmetic and bitwise operators.
/// `negative` says that the caller has already taken a minus sign.
Operand parse_literal(Lexer& lexer, bool negative = false);

/// The "+4" or "-4" after a name; 0 if there is none.
uint64_t parse_addend(Lexer& lexer);

}  // namespace heddle::ptx::ir
