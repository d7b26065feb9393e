#include "runtime/host/toolchain.h"

#include <fmt/core.h>
#include <unistd.h>

#include <charconv>
#include <stdexcept>

#include "runtime/host/process.h"

namespace heddle {
namespace {

constexpr int kTestedClang = 19;
constexpr int kOldestClang = 16;
constexpr int kNewestClang = 30;

/// The tested release is preferred, then newer ones, then older ones.
std::string find_clang() {
  const auto numbered = [](int release) { return find_program(fmt::format("clang++-{}", release)); };
  for (int release = kTestedClang; release <= kNewestClang; ++release) {
    if (const auto path = numbered(release)) return *path;
  }
  for (int release = kTestedClang - 1; release >= kOldestClang; --release) {
    if (const auto path = numbered(release)) return *path;
  }
  if (const auto path = find_program("clang++")) return *path;
  throw std::runtime_error(fmt::format(
      "compiling kernels needs clang++, which is not on PATH; install the package clang-{}", kTestedClang));
}

std::string find_libclc(const std::string& clang) {
  const std::string beside_clang = clang.substr(0, clang.rfind('/') + 1) + "..";
  for (const std::string& prefix : {beside_clang, std::string("/usr"), std::string("/usr/local")}) {
    for (const char* folder : {"lib", "lib64", "share"}) {
      std::string path = fmt::format("{}/{}/clc/nvptx64--nvidiacl.bc", prefix, folder);
      if (access(path.c_str(), R_OK) == 0) return path;
    }
  }
  throw std::runtime_error(fmt::format(
      "compiling kernels needs libclc's nvptx64--nvidiacl.bc; install the package libclc-{}", kTestedClang));
}

}  // namespace

Toolchain Toolchain::find() {
  const std::string clang = find_clang();
  return {clang, find_libclc(clang)};
}

std::string Toolchain::name_and_version() const {
  const std::string output = run_captured({{clang, "-dumpversion"}}).output;
  const std::string version = output.substr(0, output.find('\n'));
  int release = 0;
  std::from_chars(version.data(), version.data() + version.size(), release);
  if (release < kOldestClang) {
    throw std::runtime_error(fmt::format(
        "{} gives its version as '{}', but compiling kernels needs {} or newer; install the package clang-{}",
        clang, version, kOldestClang, kTestedClang));
  }
  return "clang " + version;
}

}  // namespace heddle
