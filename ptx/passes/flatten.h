// Brings a kernel into the one form that passes work on.
#pragma once

#include "ptx/ir/module.h"

namespace heddle::ptx {

/// In the result, the only jumps are `bra`, no `trap` has a guard, and the last block is the only `ret` and
/// holds nothing else. Calls are inlined, except those of the device library and of recursive functions that
/// work the same in any thread.
///
/// Throws Refusal for any other call, and for an instruction whose effect is not known.
ir::Function flattened(ir::Function kernel, const ir::Module& module);

}  // namespace heddle::ptx
