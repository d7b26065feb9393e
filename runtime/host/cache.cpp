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

std::string stamp_of(const std::string& path) {
  return fmt::format("{} {} {}\n", path, std::filesystem::file_size(path),
                     std::filesystem::last_write_time(path).time_since_epoch().count());
}

std::string identify_tool(const std::string& program, const std::string& package,
                          const std::string& purpose) {
  const std::optional<std::string> path = find_program(program);
  if (!path)
    throw std::runtime_error(
        fmt::format("{} needs {}, which is not on PATH; install the package {}", purpose, program, package));
  return stamp_of(*path);
}

}  // namespace heddle
