// How translation gives up on one instruction.
#pragma once

#include <string>

namespace heddle::ptx::lowering {

/// Thrown while an instruction is translated, which then becomes a trap.
struct Unsupported {
  std::string reason{};  ///< may be empty, if the instruction's name says it all
};

}  // namespace heddle::ptx::lowering
