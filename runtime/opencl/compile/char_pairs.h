#pragma once

#include <string>
#include <string_view>

namespace heddle::opencl {

/// Makes a module's functions take and return an i16 in place of each <2 x i8>, which has the same layout.
/// LLVM 19 gives such a vector two bytes of a PTX parameter, but accesses four.
std::string with_char_pairs_as_shorts(std::string_view llvm);

}  // namespace heddle::opencl
