// The steps that make translated code look like an assembler's. Each keeps what every thread computes.
#pragma once

#include <cstdint>

#include "ptx/lowering/code.h"

namespace heddle::ptx::lowering {

/// Drops needless jumps and unreachable code, and joins blocks that run one after the other.
void simplify_branches(Code& code);

/// Finds the generic accesses whose space is evident. It must see `cvta` before that is folded.
void infer_spaces(Code& code);

/// Turns loads of kernel parameters at known offsets into moves from constants.
bool fold_parameter_loads(Code& code);

/// Propagates copies and constants, folds offsets into accesses and fuses multiplications with
/// additions. Returns whether anything changed.
bool combine_instructions(Code& code);

/// Returns whether anything changed.
bool remove_dead_code(Code& code);

/// Computes in 32 bits the 64-bit values whose upper half nothing needs, such as shared addresses.
void narrow_registers(Code& code);

/// Compilers give no line to what they hoist or merge. Such an instruction gets the line of the next one
/// that reads its result.
void attribute_unknown_lines(Code& code);

/// Issues loads before the first wait for an earlier one, as far as `max_rows` registers allow. Up to
/// `free_rows` cost no occupancy; beyond that, the kernel's need grows very little.
void hoist_loads(Code& code, uint32_t free_rows, uint32_t max_rows);

}  // namespace heddle::ptx::lowering
