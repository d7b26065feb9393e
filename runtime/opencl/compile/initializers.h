#pragma once

#include <string>
#include <string_view>

namespace heddle::opencl {

/// Gives a module's variables the room that their readers count on. LLVM's PTX printer leaves out the fourth
/// element of a 3-vector, and libclc reads its digits of pi in whole 16-byte pieces, of which the last is
/// short.
std::string with_padded_initializers(std::string_view llvm);

}  // namespace heddle::opencl
