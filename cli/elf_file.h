// Reads what an executable or shared library asks of the dynamic loader, and offers to it.
#pragma once

#include <elf.h>

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/host/descriptor.h"

namespace heddle::cli {

/// A part that is missing or damaged reads as empty; it is for the loader to complain.
class ElfFile {
 public:
  using Names = std::set<std::string>;

  /// Empty unless the file can be read and is 64-bit ELF.
  static std::optional<ElfFile> open(const std::string& path);

  std::string section(std::string_view name) const;
  Names needed_libraries() const;
  Names imports() const { return symbols(false); }
  Names exports() const { return symbols(true); }

 private:
  explicit ElfFile(Descriptor file);

  std::string read(uint64_t offset, uint64_t bytes) const;
  Names symbols(bool defined) const;

  Descriptor file_;
  uint64_t file_bytes_ = 0;
  std::vector<Elf64_Shdr> sections_;
  std::string section_names_;
};

}  // namespace heddle::cli
