#include "ptx/link/device_library.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "ptx/ir/parser.h"
#include "ptx/link/names.h"

namespace heddle::ptx {
namespace {

struct Part {
  std::array<std::string_view, 3> functions;
  std::string_view text;
};

constexpr std::array kParts{
    Part{
        {"vprintf", "printf", "__assertfail"},
#include "library/output.ptx.inc"
    },
    Part{
        {"malloc", "free", "__cuda_syscall_aligned_malloc"},
#include "library/heap.ptx.inc"
    },
};

/// Functions that are meant to have no body.
constexpr auto kFaults = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"__heddle_assertion_failed", "an assertion failed"},
    {"__heddle_bad_free", "this frees a pointer that device code has not allocated, or has already freed"},
    {"__cxa_pure_virtual", "a call to a pure virtual function"},
    {"__cxa_deleted_virtual", "a call to a deleted virtual function"},
});

bool needs(const ParsedUnit& unit, const Part& part) {
  return std::ranges::any_of(unit.module.functions, [&](const ir::Function& function) {
    return !function.is_defined() && std::ranges::count(part.functions, function.name) > 0;
  });
}

}  // namespace

void add_device_library(std::vector<ParsedUnit>& units) {
  constexpr const char* kOrigin = "the device library";
  for (const Part& part : kParts) {
    if (std::ranges::any_of(units, [&](const ParsedUnit& unit) { return needs(unit, part); }))
      units.push_back({ir::parse(part.text, kOrigin), kOrigin});
  }
}

bool is_in_device_library(std::string_view function) {
  return std::ranges::any_of(
      kParts, [&](const Part& part) { return std::ranges::count(part.functions, function) > 0; });
}

std::string fault_of_calling(const std::string& function) {
  for (const auto& [name, fault] : kFaults) {
    if (name == function) return std::string(fault);
  }
  return "unsupported call to undefined function '" + demangle(function) + "'";
}

}  // namespace heddle::ptx
