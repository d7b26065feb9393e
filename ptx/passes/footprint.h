// What a kernel takes of an SM, and so how many of its blocks fit there.
#pragma once

#include <cstdint>

#include "ptx/code/program.h"
#include "ptx/passes/pass.h"

namespace heddle::ptx {

struct Footprint {
  uint32_t threads = 1;    ///< of a block
  uint32_t registers = 1;  ///< of a thread
  uint64_t shared_bytes = 0;
  bool has_barrier = false;
};

/// Lowers a kernel, to see what it needs. Its variables get made-up addresses.
Program assemble(const ir::Function& kernel, const Pass::Context& context);

inline Footprint footprint(const Program& program, const LaunchShape& shape) {
  return {static_cast<uint32_t>(shape.block.count()), program.registers,
          uint64_t{program.shared_bytes} + shape.dynamic_shared_bytes, program.has_barrier()};
}

/// What the variables in that space that the kernel names take at most, in whichever order they are laid out.
uint64_t variable_bytes(const ir::Function& kernel, const ir::Module& module, ir::StateSpace space);

/// As the machine allocates: whole warps, and registers and shared memory in steps.
Footprint rounded(const Footprint& footprint, const Target& target);

uint32_t resident_blocks(const Footprint& footprint, const Target& target);

}  // namespace heddle::ptx
