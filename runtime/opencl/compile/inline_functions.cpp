#include "runtime/opencl/compile/inline_functions.h"

#include <algorithm>
#include <set>

#include "runtime/opencl/compile/llvm_text.h"

namespace heddle::opencl {
namespace {

constexpr std::string_view kDeclaration = "declare ", kDefinition = "define ";

std::set<std::string_view> functions(const Lines& lines, std::string_view keyword) {
  std::set<std::string_view> names;
  for (const std::string& line : lines) {
    if (line.starts_with(keyword)) names.insert(first_symbol(line));
  }
  return names;
}

}  // namespace

bool lacks_functions(std::string_view llvm) {
  const Lines lines = lines_of(llvm);
  return std::ranges::any_of(functions(lines, kDeclaration), [](std::string_view name) {
    return !name.starts_with("@llvm.") && name != "@vprintf";
  });
}

std::string with_inline_functions(std::string_view by_c99, std::string_view by_gnu) {
  const Lines strict = lines_of(by_c99);
  const std::set<std::string_view> lacking = functions(strict, kDeclaration),
                                   defined = functions(strict, kDefinition);
  Lines lines = lines_of(by_gnu);
  bool helps = false;
  for (std::string& line : lines) {
    if (!line.starts_with("define dso_local ") || defined.contains(first_symbol(line))) continue;
    helps |= lacking.contains(first_symbol(line));
    line.insert(kDefinition.size(), "weak_odr ");
  }
  return helps ? text_of(lines) : std::string(by_c99);
}

}  // namespace heddle::opencl
