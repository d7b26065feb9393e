#pragma once

#include <string>

#include "cli/advise/advice.h"

namespace heddle::cli {

// For both, the baseline has a speed.

std::string to_json(const Advice& advice);
std::string advice_page(const Advice& advice);

}  // namespace heddle::cli
