// Programs that others wrote, from Debian's packages.
#include <filesystem>
#include <set>

#include "tests/opencl/opencl_test.h"

namespace heddle::test {
namespace {

namespace fs = std::filesystem;

#define HEDDLE_NEEDS(program) \
  if (!find_program(program)) GTEST_SKIP() << "there is no " << (program)

TEST(OpenClSuites, ClinfoGetsAnAnswerToEveryQuery) {
  HEDDLE_NEEDS("clinfo");
  const Outcome run = on_gen9({}, {"clinfo"});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.out, testing::ContainsRegex("Number of platforms +1\n.*Device Name +gen9\n"));
  EXPECT_THAT(run.out, testing::Not(HasSubstr("error -")));
}

TEST(OpenClSuites, PyopenclRunsItsOwnScanAndReduction) {
  if (run_captured({{"/bin/sh", "-c", "/usr/bin/python3 -c 'import pyopencl'"}}).exit.code != 0)
    GTEST_SKIP() << "there is no pyopencl";
  Heddle heddle;
  heddle.environment["XDG_CACHE_HOME"] = heddle.path("cache");
  heddle.write("script.py", R"(
import numpy, pyopencl, pyopencl.array as array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
numbers = 2 * array.to_device(queue, numpy.arange(1000.0)) + 1
print(array.sum(numbers).get(), array.cumsum(numbers).get()[499])
)");
  const Outcome run = heddle.run({"-c", "gen9", "/usr/bin/python3", "--", "script.py"});
  EXPECT_EQ(run.out, "1000000.0 250000.0\n") << run;
  EXPECT_GT(run.result["total"]["cycles"], 0);
}

class Clblast : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(OpenClSuites, Clblast, testing::Values("xaxpy", "xgemv", "xdot"),
                         [](const auto& test) { return test.param; });

TEST_P(Clblast, Passes) {
  const std::string program = "clblast_test_" + GetParam();
  HEDDLE_NEEDS(program);
  const Outcome run = on_gen9({}, {"--functional", program});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, testing::ContainsRegex(" [1-9][0-9]* test.s. passed"));
}

/// docs/opencl.md says why.
const std::set<std::string> kPiglitFailures{"cl-api-create-program-with-binary",
                                            "cl-api-get-command-queue-info",
                                            "cl-api-get-device-info",
                                            "cl-api-get-extension-function-address-for-platform",
                                            "cl-custom-use-sub-buffer-in-kernel",

                                            "include-directories.cl",
                                            "bswap.cl",
                                            "clz-optimizations.cl",
                                            "constant-load.cl",
                                            "pyrit-wpa-psk.cl"};

std::vector<Words> piglit_commands(const fs::path& root) {
  std::vector<Words> commands;
  for (const fs::path& path : fs::recursive_directory_iterator(root)) {
    const std::string name = path.filename();
    if (kPiglitFailures.contains(name) || name.starts_with("doc_") || name.starts_with("template_")) continue;
    if (name.starts_with("cl-") && name != "cl-program-tester") commands.push_back({path});
    if (name.ends_with(".cl") || name.ends_with(".program_test"))
      commands.push_back({root / "bin/cl-program-tester", "--", path});
  }
  std::ranges::sort(commands);
  return commands;
}

/// All that test the API, and every eighth kernel; with HEDDLE_ALL_PIGLIT=1, every one.
TEST(OpenClSuites, Piglit) {
  const fs::path root = source_path("build/piglit");
  if (!fs::exists(root)) GTEST_SKIP() << "scripts/test has not unpacked piglit";
  const size_t step = environment_variable("HEDDLE_ALL_PIGLIT").empty() ? 8 : 1;
  size_t seen = 0, passed = 0;
  for (Words command : piglit_commands(root)) {
    if (command.size() > 1 && seen++ % step != 0) continue;
    Heddle heddle;
    heddle.environment["LD_LIBRARY_PATH"] = root / "lib";
    command.insert(command.begin(), {"-c", "gen9"});
    const Outcome run = heddle.run(command);
    EXPECT_THAT(run.out, testing::ContainsRegex(R"re(PIGLIT: \{"result": "(pass|skip)")re"))
        << command.back() << run.err;
    passed += run.out.find(R"({"result": "pass")") != std::string::npos ? 1 : 0;
  }
  EXPECT_GE(passed, 120);
}

}  // namespace
}  // namespace heddle::test
