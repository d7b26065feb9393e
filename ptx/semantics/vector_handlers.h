// Faster handlers for the instructions that dominate real kernels.
#pragma once

#include "ptx/code/op.h"
#include "ptx/semantics/syntax.h"

namespace heddle::ptx::semantics {

/// The handlers for the selected vector target. Each gives exactly the results of the form that it
/// stands in for. The portable target has none, and so runs the forms' own lane loops.
const SyntaxTable<Handler>& vector_handlers();

}  // namespace heddle::ptx::semantics
