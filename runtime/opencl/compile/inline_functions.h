// C99 leaves a plain `inline` function undefined wherever a call is not inlined. OpenCL programs expect it to
// work, and to be allowed in several units. These functions take modules as LLVM prints them.
#pragma once

#include <string>
#include <string_view>

namespace heddle::opencl {

/// Whether it calls functions that it does not define, other than the compiler's own.
bool lacks_functions(std::string_view llvm);

/// Takes one source as compiled by C99's rules, and by GNU's, which define such functions. If the second has
/// any that the first lacks, returns it with those made weak; otherwise the first.
std::string with_inline_functions(std::string_view by_c99, std::string_view by_gnu);

}  // namespace heddle::opencl
