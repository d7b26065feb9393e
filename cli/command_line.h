#pragma once

#include <vector>

namespace heddle::cli {

/// Does what the words of a call ask, and returns the exit status.
int execute(const std::vector<const char*>& words);

}  // namespace heddle::cli
