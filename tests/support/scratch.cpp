#include "tests/support/scratch.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace heddle::test {

namespace fs = std::filesystem;

Scratch::Scratch() : root_(fs::canonical(fs::temp_directory_path()) / "heddle-test-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot create " + root_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::path(const std::string& name) const { return fs::path(root_) / name; }

std::string Scratch::write(const std::string& name, std::string_view text) const {
  const fs::path file = path(name);
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::binary) << text))
    throw std::runtime_error("cannot write " + file.string());
  return file;
}

std::string Scratch::write_script(const std::string& name, std::string_view shell_commands) const {
  std::string file = write(name, "#!/bin/sh\n" + std::string(shell_commands) + "\n");
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

std::string Scratch::read(const std::string& name) const {
  const std::ifstream file(path(name), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path(name));
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

bool Scratch::exists(const std::string& name) const { return fs::exists(path(name)); }

std::vector<std::string> Scratch::list(const std::string& folder) const {
  std::vector<std::string> names;
  for (const fs::path& entry : fs::directory_iterator(path(folder))) names.push_back(entry.filename());
  std::ranges::sort(names);
  return names;
}

std::string source_path(const std::string& name) { return fs::path(HEDDLE_SOURCE_DIR) / name; }

}  // namespace heddle::test
