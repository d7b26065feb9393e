// The advice in words.
#pragma once

#include <string>

#include "cli/advise/advice.h"
#include "cli/report/lead.h"
#include "cli/report/style.h"

namespace heddle::cli {

/// Its baseline has a speed.
Lead lead_of(const Advice& advice);
std::string summarize(const Advice& advice, const Style& style);

/// Why it was tried, and what it relieves.
std::string reason_for(const Change& change);
/// "+1.2 Mbit, more pins"
std::string cost_in_words(const HardwareCost& cost);

}  // namespace heddle::cli
