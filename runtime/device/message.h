// Words for the user.
#pragma once

#include <string>
#include <string_view>

namespace heddle::runtime {

/// Writes "heddle: TEXT" as a line to standard error.
void tell_user(std::string_view text);

/// Many programs ignore error codes, some in a loop. So each message comes once, and only the first few do.
void tell_of_failed_call(const std::string& message);

}  // namespace heddle::runtime
