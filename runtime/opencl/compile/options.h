// The options of clBuildProgram, clCompileProgram and clLinkProgram. An unknown one is a
// std::invalid_argument.
#pragma once

#include <string_view>

#include "runtime/host/words.h"

namespace heddle::opencl {

struct CompilerOptions {
  explicit CompilerOptions(std::string_view text);

  Words clang_flags;
  bool optimizes = true;
  bool tells_arguments = false;
};

struct LinkerOptions {
  explicit LinkerOptions(std::string_view text);

  bool makes_library = false;
};

}  // namespace heddle::opencl
