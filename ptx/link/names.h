// The names of functions and variables, as the linker and the user see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::ptx {

/// What a name that is local to a unit becomes if another unit has it too. It is a valid name of PTX, so a
/// linked module can be printed, but of a form that no compiler makes.
std::string unit_local_name(const std::string& name, size_t unit);

/// What a pointer to a function holds. Nothing is stored there. It depends only on the name, so a pointer
/// that comes from another module leads to this module's copy of the function, or to none.
uint64_t function_address(const std::string& linked_name);

/// The name of a function or variable as its source has it, unless that is longer than a name may be.
std::string demangle(const std::string& linked_name);

/// A kernel's demangled name has its result type if it comes from a template.
inline std::string_view without_result_type(std::string_view kernel) {
  constexpr std::string_view kType = "void ";
  return kernel.substr(kernel.starts_with(kType) ? kType.size() : 0);
}

}  // namespace heddle::ptx
