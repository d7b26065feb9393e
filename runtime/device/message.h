// Words for the user.
#pragma once

#include <string>
#include <string_view>

namespace heddle::runtime {

/// Writes "heddle: TEXT" as a line to standard error.
void tell_user(std::string_view text);

/// The name of a kernel or variable as its source has it.
std::string demangle(const std::string& name);

}  // namespace heddle::runtime
