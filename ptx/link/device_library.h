// The functions that PTX expects the driver to supply: printf, assert, malloc and free.
//
// They are PTX too (library/), with no lines of their own, so their cycles count on the line that calls them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ptx/link/linker.h"

namespace heddle::ptx {

// A module that has one of these variables needs the runtime to put the address of that thing in it.
inline constexpr const char* kPrintfLogVariable = "__heddle_printf_log";
inline constexpr const char* kAssertionLogVariable = "__heddle_assertion_log";
inline constexpr const char* kHeapVariable = "__heddle_heap";

/// Appends the parts of the library that the units refer to. A definition in a unit wins over the library's.
void add_device_library(std::vector<ParsedUnit>& units);

/// Whether the library has a function of that name.
bool is_in_device_library(std::string_view function);

/// What to tell the user about a call to a function that has no body.
std::string fault_of_calling(const std::string& function);

}  // namespace heddle::ptx
