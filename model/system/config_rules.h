// The conditions that tie keys together. The model relies on them, and on each key's own range.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/system/config.h"

namespace heddle::model {

struct BrokenRule {
  std::string message;            ///< names the keys and their values
  std::vector<std::string> keys;  ///< a change to any of them could mend it
};

/// Each value must lie within its key's own range.
std::optional<BrokenRule> find_broken_rule(const Config& config);

/// The rules in words, for the reference page.
std::vector<std::string> describe_rules();

}  // namespace heddle::model
