// Gives a program's source, which the driver gets as mere text, a file for reports to quote.
#pragma once

#include <string>

namespace heddle::opencl {

/// Keeps the text in the cache, and returns the path. If a .cl file in or just below the working folder has
/// the same text, lines count as that one's. Throws std::runtime_error if the cache cannot be written.
std::string store_source(const std::string& text);

/// Keeps a file in the cache, below `folder`.
void store_file(const std::string& folder, const std::string& name, const std::string& text);

}  // namespace heddle::opencl
