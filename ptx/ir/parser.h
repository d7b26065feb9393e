// PTX text to IR.
#pragma once

#include <string_view>

#include "ptx/ir/module.h"

namespace heddle::ptx::ir {

/// Throws std::runtime_error, whose message starts with "origin:line:", if the text is not PTX or is
/// past one of the limits in limits.h. Opcodes and their operands' types are not checked.
Module parse(std::string_view text, std::string_view origin);

}  // namespace heddle::ptx::ir
