#include "ptx/link/names.h"

#include <cxxabi.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>

#include "ptx/ir/limits.h"

namespace heddle::ptx {
namespace {

constexpr const char* kUnitMark = "$of$unit$";

// Below the windows and all allocations.
constexpr uint64_t kFirstFunctionAddress = 0x1800'0000'0000;
constexpr unsigned kFunctionNumberBits = 38;
constexpr uint64_t kFunctionAlignment = 16;

/// In relocatable code, nvcc puts a mark, a length, and the unit's name between underscores before a static
/// name.
std::string without_unit_prefix(const std::string& name) {
  constexpr std::string_view kMark = "__nv_static_";
  if (!name.starts_with(kMark)) return name;
  char* digits_end = nullptr;
  const size_t unit_length = std::strtoul(name.c_str() + kMark.size(), &digits_end, 10);
  const size_t begin = digits_end - name.c_str() + unit_length + 2;
  return begin < name.size() ? name.substr(begin) : name;
}

}  // namespace

std::string unit_local_name(const std::string& name, size_t unit) {
  return name + kUnitMark + std::to_string(unit);
}

uint64_t function_address(const std::string& linked_name) {
  uint64_t hash = 0;
  for (const char letter : linked_name)
    hash = (hash ^ hash >> 32 ^ static_cast<uint8_t>(letter)) * 0x9e3779b97f4a7c15;
  return kFirstFunctionAddress + (hash >> (64 - kFunctionNumberBits)) * kFunctionAlignment;
}

std::string demangle(const std::string& linked_name) {
  std::string name = without_unit_prefix(linked_name.substr(0, linked_name.find(kUnitMark)));
  // The demangler would read a plain name such as "f" as a type.
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  // A short name can stand for one that doubles with each level of templates.
  return text && std::strlen(text.get()) <= ir::kMaxWordBytes ? text.get() : name;
}

}  // namespace heddle::ptx
