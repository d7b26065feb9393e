// From the registers that a kernel occupies to the rows that hold their values.
#pragma once

#include <cstdint>
#include <span>

#include "ptx/code/op.h"

namespace heddle::ptx {

/// Whatever executes ops calls this on them first. Returns the rows that a warp then needs.
///
/// A 64-bit register keeps its lanes contiguous, so one lane's bytes lie where other lanes' would if the
/// same rows held 32-bit values, and diverged lanes can have both kinds live at once. So each register
/// gets rows of its own for each width at which it is used.
uint32_t separate_storage(std::span<Op> ops);

}  // namespace heddle::ptx
