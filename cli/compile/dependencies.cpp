#include "cli/compile/dependencies.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "runtime/host/files.h"

namespace heddle::cli {
namespace {

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

/// Undoes make's quoting.
std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words(1);
  for (size_t i = 0; i < line.size(); ++i) {
    const std::string_view pair = line.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      words.back() += line[++i];
    } else if (line[i] == ' ') {
      words.emplace_back();
    } else {
      words.back() += line[i];
    }
  }
  std::erase(words, "");
  return words;
}

/// No user adds headers beside these, so their folders need no watching.
bool is_system_header(std::string_view path) {
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib") || path.starts_with("/usr/bin/");
}

/// The compiler tells where it found a header but not by which name, so any tail of the path may be that.
void add_possible_names(std::string_view path, Paths& names) {
  for (size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    const std::string_view tail = path.substr(slash + 1);
    if (!is_system_header(path) || tail.find("../") == std::string_view::npos) names.emplace(tail);
  }
}

void add_probed_names(std::string_view text, Paths& names) {
  constexpr std::string_view kProbe = "__has_include";
  for (size_t at = text.find(kProbe); at != std::string_view::npos; at = text.find(kProbe, at + 1)) {
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
    const size_t open = line.find_first_of("<\"");
    if (open == std::string_view::npos) continue;
    names.emplace(line.substr(open + 1, line.find_first_of(">\"", open + 1) - open - 1));
  }
}

/// Adds the first part of folder/name that is missing, which stands for all that could lie below it.
void add_vacancy(const std::string& folder, const std::string& name, Paths& vacant) {
  const std::string path = folder + '/' + name;
  for (size_t end = folder.size(); end != std::string::npos;) {
    end = path.find('/', end + 1);
    const std::string part = path.substr(0, end);
    if (vacant.contains(part)) return;
    if (!exists(part)) {
      vacant.insert(part);
      return;
    }
  }
}

}  // namespace

Paths parse_dependency_file(std::string_view text) {
  Paths paths;
  bool continued = true;
  for (size_t begin = text.find(": ") + 1; continued && begin < text.size();) {
    std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
    begin += line.size() + 1;
    continued = line.ends_with(" \\");
    if (continued) line.remove_suffix(2);
    // ld gives each path a line, and quotes nothing.
    const std::string whole(line.substr(std::min(line.find_first_not_of(' '), line.size())));
    const std::vector<std::string> words = exists(whole) ? std::vector{whole} : split_words(line);
    paths.insert(words.begin(), words.end());
  }
  return paths;
}

Paths read_dependency_file(const std::string& path) {
  return parse_dependency_file(read_file(path, UINT64_MAX));
}

Paths vacant_header_paths(const Paths& files, const std::vector<std::string>& header_folders) {
  Paths folders(header_folders.begin(), header_folders.end());
  folders.insert("/usr/local/include");
  Paths names;
  for (const std::string& file : files) {
    add_possible_names(file, names);
    if (is_system_header(file) || !exists(file)) continue;
    const size_t slash = file.rfind('/');
    folders.insert(slash != std::string::npos ? file.substr(0, slash) : ".");
    add_probed_names(read_file(file, UINT64_MAX), names);
  }
  Paths vacant;
  for (const std::string& folder : folders) {
    if (!exists(folder + '/')) {
      vacant.insert(folder);
      continue;
    }
    for (const std::string& name : names) add_vacancy(folder, name, vacant);
  }
  return vacant;
}

}  // namespace heddle::cli
