#pragma once

#include <string>

namespace heddle::cli {

/// docs/configuration.md: every config key, stall label and counter, from the tables that define them.
std::string reference_page();

}  // namespace heddle::cli
