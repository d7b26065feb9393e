// Runs the cases of main.cu, as each compiler builds them with and without optimisation.
#include <algorithm>

#include "runtime/host/files.h"
#include "tests/support/programs.h"

namespace heddle::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Build {
  const char* name;
  std::string frontend;
  std::string flags;
  Heddle::Arguments options;

  friend std::ostream& operator<<(std::ostream& stream, const Build& build) { return stream << build.name; }
};

const Build kBuilds[] = {
    {"Clang", "clang", "-w", {}},
    {"ClangUnoptimized", "clang", "-w -O0", {"--functional"}},
    {"Nvcc", "nvcc", "-w", {"-s", "sm.reconvergence=independent"}},
    {"NvccDebug", "nvcc", "-w -G", {"--functional"}},
};

/// "FILE:LINE" for the line that ends in a comment.
std::string place_of(const std::string& file, const std::string& comment) {
  const std::string text = read_file(source_path("tests/calls/" + file), 1 << 20);
  const std::string before = text.substr(0, text.find("// " + comment + "\n"));
  return file + ":" + std::to_string(std::ranges::count(before, '\n') + 1) + ":";
}

class DeviceCalls : public testing::TestWithParam<Build> {
 protected:
  void SetUp() override {
    if (GetParam().frontend == "nvcc" && !has_nvcc()) GTEST_SKIP() << "there is no nvcc";
  }

  Outcome run(const std::string& name) const {
    const Build& build = GetParam();
    Heddle::Arguments arguments = build.options;
    arguments.insert(arguments.end(),
                     {"-s", "compiler.frontend=" + build.frontend, "-s", "compiler.flags=" + build.flags,
                      source_path("tests/calls/main.cu"), "--", name});
    return heddle_.run(arguments);
  }

  /// What the user is told. The program's own checks pass, since it expects the error.
  std::string fault_of(const std::string& name, const std::string& output = "") const {
    const Outcome outcome = run(name);
    EXPECT_EQ(outcome.out, output + "PASS\n") << outcome;
    EXPECT_EQ(outcome.result["status"], "fault");
    return outcome.err;
  }

  void check_calls() const {
    EXPECT_THAT(run("calls"), Passes());
    EXPECT_THAT(fault_of("bad_pointer"), AllOf(HasSubstr(place_of("functions.cuh", "calls a pointer")),
                                               HasSubstr("a call through a pointer")));
    EXPECT_THAT(fault_of("stack_overflow"), AllOf(HasSubstr(place_of("functions.cuh", "recurses")),
                                                  HasSubstr("stack overflow on calling chain(int)")));
  }

  void check_heap() const {
    EXPECT_THAT(run("heap"), Passes());
    EXPECT_THAT(fault_of("double_free"),
                AllOf(HasSubstr(place_of("heap.cuh", "frees")), HasSubstr("already freed")));
  }

  void check_printf_formats() const {
    const std::string out = run("formats").out;
    const std::string device = out.substr(0, out.find("host:\n"));
    EXPECT_EQ(out, device + "host:\n" + device + "PASS\n");
    EXPECT_THAT(device, testing::StartsWith("plain, 100%\n"));
  }

  void check_printf_order_and_limit() const {
    EXPECT_EQ(run("order").out, "launched s32 s33 abc bc c synchronized PASS\nabc ");
    fault_of("print_then_fault", "last words\n");

    const Outcome full = run("full_buffer");  // a record takes 16 of the 64 bytes
    EXPECT_EQ(full.out, "0\n1\n2\n3\n0\n1\nPASS\n");
    EXPECT_THAT(full.err, HasSubstr("the output of 6 calls to printf is lost"));
  }

  void check_assertions() const {
    const std::string place = place_of("output.cuh", "asserts");
    const std::string told = fault_of("assertion");
    const auto message = [&](const std::string& thread) {
      return HasSubstr(place + " void insist(unsigned int): block: [0,1,0], thread: [" + thread +
                       ",0,0] Assertion `blockIdx.y * 64 + threadIdx.x < limit` failed.\n");
    };
    EXPECT_THAT(told, AllOf(testing::Not(message("30")), message("31"), message("32"), message("33")));
    EXPECT_THAT(told, HasSubstr(place + " fault in"));
  }

 private:
  Heddle heddle_;
};

// One test, since with flags the compile cache tells folders apart.
TEST_P(DeviceCalls, Work) {
  check_calls();
  check_heap();
  check_printf_formats();
  check_printf_order_and_limit();
  check_assertions();
}

INSTANTIATE_TEST_SUITE_P(, DeviceCalls, testing::ValuesIn(kBuilds), testing::PrintToStringParamName());

}  // namespace
}  // namespace heddle::test
