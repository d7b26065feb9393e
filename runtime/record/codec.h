// A compact form of the records. It is private: both ends always come from the same build.
#pragma once

#include <string>
#include <string_view>

#include "runtime/record/records.h"

namespace heddle::record {

std::string encode(const Entry& entry);

/// Throws std::runtime_error if `encode` did not make the bytes.
Entry decode(std::string_view bytes);

}  // namespace heddle::record
