// The program's first argument names one of these, which gets the rest.
#pragma once

#include <string>
#include <vector>

#include "opencl_support.h"

using Arguments = std::vector<std::string>;

/// Checks every group function of every type against the host. The arguments are the shapes of groups.
int check_group_functions(const Arguments& shapes);
