#include "cli/output_check.h"

#include <fmt/core.h>

#include <stdexcept>

#include "runtime/host/files.h"

namespace heddle::cli {

namespace fs = std::filesystem;

std::optional<std::string> foreign_entry(const std::string& folder, const EntryTest& is_ours) {
  if (folder.empty()) throw std::runtime_error("-o needs the name of a folder");
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::string name = entry.path().filename();
    if (!AtomicFile::is_draft(name) && !is_ours(entry)) return name;
  }
  if (error && error != std::errc::no_such_file_or_directory)
    throw std::system_error(error, fmt::format("cannot use {} as the output folder", folder));
  return std::nullopt;
}

void refuse_foreign_entries(const std::string& folder, const EntryTest& is_ours, const std::string& whole) {
  if (const std::optional<std::string> name = foreign_entry(folder, is_ours)) {
    throw std::runtime_error(fmt::format(
        "{} holds {}, which is not part of {}; choose another folder with -o", folder, *name, whole));
  }
}

void create_output_folder(const std::string& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw std::system_error(error, "cannot create the output folder " + folder);
}

}  // namespace heddle::cli
