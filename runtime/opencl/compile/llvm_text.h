// What it takes to read a module as LLVM prints it, with a definition or an instruction on each line.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::opencl {

using Lines = std::vector<std::string>;

Lines lines_of(std::string_view llvm);
std::string text_of(const Lines& lines);

/// Gives `change` each name that starts with %, and each other character, that is not part of a string.
/// It appends their replacement to its second argument.
std::string rewritten(std::string_view text,
                      const std::function<void(std::string_view, std::string&)>& change);

/// The first function or variable that a line names, with its @; empty if there is none.
std::string_view first_symbol(std::string_view line);

class NamedTypes {
 public:
  explicit NamedTypes(const Lines& lines);

  /// With each struct's name replaced by its fields.
  std::string spelled_out(std::string_view text) const;

 private:
  std::map<std::string, std::string, std::less<>> bodies_;
};

}  // namespace heddle::opencl
