#include "runtime/opencl/compile/source_file.h"

#include <fmt/core.h>

#include <filesystem>
#include <optional>

#include "runtime/host/cache.h"
#include "runtime/host/files.h"

namespace heddle::opencl {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostEntries = 4096;
/// Programs add line ends to what they read.
constexpr size_t kMostPadding = 16;

std::string_view without_padding(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \r\n") + 1);
}

bool holds(const fs::directory_entry& file, std::string_view text) {
  std::error_code error;
  if (file.path().extension() != ".cl" || !file.is_regular_file(error)) return false;
  const uintmax_t bytes = file.file_size(error);
  if (error || bytes < text.size() || bytes > text.size() + kMostPadding) return false;
  try {
    return without_padding(read_file(file.path(), bytes)) == text;
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::optional<std::string> find_original(std::string_view text) {
  std::optional<std::string> first;
  std::error_code error;
  size_t seen = 0;
  for (fs::recursive_directory_iterator
           entry(fs::current_path(error), fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end && ++seen < kMostEntries; entry.increment(error)) {
    if (entry.depth() > 0) entry.disable_recursion_pending();
    const std::string path = entry->path();
    if (path.find_first_of("\"\\\n") == std::string::npos && (!first || path < *first) && holds(*entry, text))
      first = path;
  }
  return first;
}

}  // namespace

void store_file(const std::string& folder, const std::string& name, const std::string& text) {
  const fs::path path = fs::path(folder) / name;
  if (is_regular_file(path)) return;
  fs::create_directories(path.parent_path());
  write_file(path, text);
}

std::string store_source(const std::string& text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const std::optional<std::string> original = find_original(without_padding(text));
  const std::string stored =
      original ? fmt::format("#line 1 \"{}\"\n{}", *original,
                             text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0))
               : text;
  const std::string hash = hash_of(stored), folder = cache_folder("opencl/" + hash),
                    name = fmt::format("program-{:.4}.cl", hash);
  store_file(folder, name, stored);
  return folder + '/' + name;
}

}  // namespace heddle::opencl
