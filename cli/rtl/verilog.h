// The Verilog that a config names.
#pragma once

#include <string>

#include "rtl/cosim/design.h"

namespace heddle::cli {

/// `rtl.directory`, or heddle's own.
std::string verilog_directory(const model::Config& config);

/// The files of common/ and of the block's folder as one text, which keeps their names and lines. Throws
/// std::runtime_error if they are not there.
std::string read_verilog(const std::string& directory, rtl::Block block);

}  // namespace heddle::cli
