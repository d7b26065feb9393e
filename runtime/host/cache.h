// The folder in which compiled code is kept from run to run.
#pragma once

#include <string>
#include <string_view>

namespace heddle {

/// What messages call it.
inline constexpr const char* kCacheRole = "the cache (HEDDLE_CACHE_DIR moves it)";

/// Throws std::runtime_error if the environment names no place for it.
std::string cache_root();
/// One of its folders, which need not exist yet.
std::string cache_folder(const std::string& name);

/// 128 bits, in hexadecimal.
std::string hash_of(std::string_view bytes);

/// A line that changes when a large file does, without reading it.
std::string stamp_of(const std::string& path);
/// That of a program on PATH. Throws std::runtime_error, with what needs it and its package, if there is
/// none.
std::string identify_tool(const std::string& program, const std::string& package, const std::string& purpose);

}  // namespace heddle
