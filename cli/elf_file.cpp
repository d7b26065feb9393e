#include "cli/elf_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace heddle::cli {
namespace {

template <typename T>
std::vector<T> table_of(const std::string& bytes) {
  std::vector<T> table(bytes.size() / sizeof(T));
  if (!table.empty()) std::memcpy(table.data(), bytes.data(), table.size() * sizeof(T));
  return table;
}

std::string name_at(const std::string& names, uint64_t offset) {
  return offset < names.size() ? names.c_str() + offset : "";
}

}  // namespace

ElfFile::ElfFile(Descriptor file)
    : file_(std::move(file)), file_bytes_(std::max<off_t>(lseek(file_.number(), 0, SEEK_END), 0)) {}

std::optional<ElfFile> ElfFile::open(const std::string& path) {
  ElfFile file{Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC))};
  const std::string start = file.read(0, sizeof(Elf64_Ehdr));
  if (!start.starts_with(ELFMAG) || start[EI_CLASS] != ELFCLASS64) return std::nullopt;
  const Elf64_Ehdr header = table_of<Elf64_Ehdr>(start).at(0);
  file.sections_ = table_of<Elf64_Shdr>(file.read(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr)));
  if (header.e_shstrndx < file.sections_.size()) {
    const Elf64_Shdr& names = file.sections_[header.e_shstrndx];
    file.section_names_ = file.read(names.sh_offset, names.sh_size);
  }
  return file;
}

std::string ElfFile::read(uint64_t offset, uint64_t bytes) const {
  if (offset > file_bytes_ || bytes > file_bytes_ - offset) return {};
  std::string contents(bytes, '\0');
  const ssize_t count = pread(file_.number(), contents.data(), bytes, static_cast<off_t>(offset));
  return std::cmp_equal(count, bytes) ? contents : "";
}

std::string ElfFile::section(std::string_view name) const {
  const auto found = std::ranges::find_if(
      sections_, [&](const Elf64_Shdr& header) { return name_at(section_names_, header.sh_name) == name; });
  return found != sections_.end() ? read(found->sh_offset, found->sh_size) : "";
}

ElfFile::Names ElfFile::needed_libraries() const {
  const std::string strings = section(".dynstr");
  Names names;
  for (const Elf64_Dyn& entry : table_of<Elf64_Dyn>(section(".dynamic"))) {
    if (entry.d_tag == DT_NEEDED) names.insert(name_at(strings, entry.d_un.d_val));
  }
  return names;
}

ElfFile::Names ElfFile::symbols(bool defined) const {
  const std::string strings = section(".dynstr");
  Names names;
  for (const Elf64_Sym& symbol : table_of<Elf64_Sym>(section(".dynsym"))) {
    if ((symbol.st_shndx != SHN_UNDEF) == defined) names.insert(name_at(strings, symbol.st_name));
  }
  return names;
}

}  // namespace heddle::cli
