#include "tests/support/heddle.h"

#include <fcntl.h>

#include "runtime/host/descriptor.h"

namespace heddle::test {

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit code " << outcome.exit_code << "\nstdout:\n"
                << outcome.out << "\nstderr:\n"
                << outcome.err;
}

Heddle::Heddle()
    : executable(HEDDLE_BINARY_DIR "/bin/heddle"),
      environment{{"HEDDLE_CACHE_DIR", HEDDLE_BINARY_DIR "/tests/cache"}} {}

Outcome Heddle::call(const Arguments& arguments) const { return finish(*start(arguments)); }

Outcome Heddle::run(Arguments arguments) const {
  arguments.insert(arguments.begin(), "run");
  return call(arguments);
}

std::unique_ptr<Process> Heddle::start(const Arguments& arguments) const {
  const auto stream = [&](const char* name, const std::string& text) {
    return Descriptor(open(streams_.write(name, text).c_str(), O_RDWR | O_CLOEXEC));
  };
  const Descriptor in = stream("in", input), out = stream("out", ""), err = stream("err", "");
  // A test runner may have been started with signals ignored.
  Command command{.arguments = {"env", "--default-signal", "-C", root(), executable},
                  .environment = environment};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return std::make_unique<Process>(command, Process::Streams{in.number(), out.number(), err.number()});
}

Outcome Heddle::finish(Process& process) const {
  const int exit_code = process.wait().code;
  const std::string result = "heddle-out/result.json";
  return {.exit_code = exit_code,
          .out = streams_.read("out"),
          .err = streams_.read("err"),
          .result = exists(result) ? nlohmann::json::parse(read(result)) : nlohmann::json()};
}

}  // namespace heddle::test
