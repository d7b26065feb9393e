#pragma once

#include <string>

#include "model/system/config.h"
#include "model/system/config_key.h"

namespace heddle::model {

/// Every key, under a comment that explains it. Loading the text gives the same config.
std::string to_toml(const Config& config);

/// A key's value as it stands in a file.
std::string toml_value(const ConfigKey& key);

}  // namespace heddle::model
