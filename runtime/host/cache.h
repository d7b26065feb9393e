// The folder in which compiled code is kept from run to run.
#pragma once

#include <string>
#include <string_view>

namespace heddle {

/// Throws std::runtime_error if the environment names no place for it.
std::string cache_root();
/// One of its folders, which need not exist yet.
std::string cache_folder(const std::string& name);

/// 128 bits, in hexadecimal.
std::string hash_of(std::string_view bytes);

}  // namespace heddle
