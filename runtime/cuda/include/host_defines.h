// A name that programs include. The contents are in heddle/qualifiers.h.
#pragma once

#include "heddle/qualifiers.h"
