// The header itself lies in a folder that nvcc can search without finding our other headers.
#pragma once

#include "../portable/heddle/collect.h"
