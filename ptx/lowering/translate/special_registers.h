// PTX's predefined names.
#pragma once

#include <string>

#include "ptx/lowering/translate/activation.h"

namespace heddle::ptx::lowering {

/// A constant if the name has one value for the whole launch, or else a register that is read here.
/// Throws Unsupported for any other name.
Value read_special_register(Context& context, const std::string& name, Width width);

}  // namespace heddle::ptx::lowering
