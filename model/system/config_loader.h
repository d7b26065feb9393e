// Resolves a machine's file, its bases and the overrides into a valid Config.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/system/config.h"

namespace heddle::model {

inline constexpr size_t kMaxConfigBytes = 64 << 10;
inline constexpr size_t kMaxConfigDots = 4096;  ///< each may nest a table, and the TOML parser recurses
inline constexpr size_t kMaxConfigFiles = 16;   ///< in one chain of bases

struct ConfigRequest {
  std::string machine = "gtx480";        ///< a bundled name, or a TOML file
  std::vector<std::string> overrides{};  ///< "KEY=VALUE"; later ones win
};

/// Throws std::runtime_error, whose message starts with the place: "file:line: " or "-s KEY=VALUE: ".
Config load_config(const ConfigRequest& request, const std::string& machine_directory);

/// The names that a folder of bundled files offers: those with the extension, without it, sorted.
std::vector<std::string> file_stems(const std::string& folder, const std::string& extension);

}  // namespace heddle::model
