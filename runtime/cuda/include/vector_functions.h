// A name that programs include. The contents are in vector_types.h.
#pragma once

#include "vector_types.h"
