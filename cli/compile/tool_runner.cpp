#include "cli/compile/tool_runner.h"

#include <stdexcept>
#include <utility>

#include "cli/terminal.h"

namespace heddle::cli {

Captured ToolRunner::attempt(const Words& command) const {
  if (manner_.echoes) print_aside("#$ " + shell_line(command) + '\n');
  return run_captured({command});
}

void ToolRunner::conclude(const Captured& tool, const std::string& failure) {
  held_ += tool.output;
  if (!manner_.holds) release();
  if (tool.exit.code != 0) throw std::runtime_error(failure);
}

void ToolRunner::release() { print_aside(std::exchange(held_, {})); }

}  // namespace heddle::cli
