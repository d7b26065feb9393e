#include "runtime/host/cache.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <filesystem>
#include <stdexcept>

#include "runtime/host/process.h"

namespace heddle {

std::string cache_root() {
  for (const auto& [variable, below] :
       {std::pair{"HEDDLE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "heddle"}, {"HOME", ".cache/heddle"}}) {
    const std::string_view value = environment_variable(variable);
    if (!value.empty()) return std::filesystem::absolute(value) / below;
  }
  throw std::runtime_error("there is no place for compiled programs; set HEDDLE_CACHE_DIR or HOME");
}

std::string cache_folder(const std::string& name) { return std::filesystem::path(cache_root()) / name; }

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace heddle
