// From where a programmer has put marks to where paths can start and end.
#pragma once

#include "ptx/passes/ccc/paths.h"

namespace heddle::ptx::ccc {

/// A mark in the body of a loop makes that body a path if it can, and else the whole loop. Where the compiler
/// has merged the last statements of several paths, or put them beside a loop's step, a marked path gets its
/// own copy of those that use its results.
ir::Function settle_marks(ir::Function flat);

}  // namespace heddle::ptx::ccc
