// Keeps registers in local memory.
#pragma once

#include <cstdint>

#include "ptx/lowering/code.h"

namespace heddle::ptx::lowering {

/// Where more than `max_rows` are live, spills the registers that are used least for how long they live.
/// A spilled register is loaded before each read and stored after each write, through new short-lived ones.
/// Registers from `first_temporary` on are such, and are left alone.
void spill_to_fit(Code& code, uint32_t max_rows, RegisterId first_temporary);

}  // namespace heddle::ptx::lowering
