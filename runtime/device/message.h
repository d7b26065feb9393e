#pragma once

#include <string_view>

namespace heddle::runtime {

/// Writes "heddle: TEXT" as a line to standard error.
void tell_user(std::string_view text);

}  // namespace heddle::runtime
