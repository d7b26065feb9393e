#include "cli/terminal.h"

#include <unistd.h>

#include <cstdio>

#include "model/system/wording.h"
#include "runtime/host/descriptor.h"
#include "runtime/host/process.h"

namespace heddle::cli {
namespace {

bool locale_is_utf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string locale = model::lower_case(environment_variable(name));
    if (!locale.empty()) return locale.ends_with("utf-8") || locale.ends_with("utf8");
  }
  return false;
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_errno("cannot write to standard output");
  }
}

void print_aside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && environment_variable("TERM") != "dumb"; }

bool in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

Style style_for(int descriptor) {
  if (!is_terminal(descriptor)) return {};
  return {.colour = environment_variable("NO_COLOR").empty(), .unicode = locale_is_utf8()};
}

}  // namespace heddle::cli
