// What must work alike whichever compiler builds a program.
#include "tests/support/programs.h"

namespace heddle::test {
namespace {

std::string program(const std::string& name) { return source_path("tests/toolchain/programs/" + name); }

class EitherFrontEnd : public FrontEndTest {};

TEST_P(EitherFrontEnd, LinksUnitsThatNeedOneAnother) {
  const Outcome outcome = run({program("linked_main.cu"), program("linked_other.cu")});
  EXPECT_THAT(outcome, Passes());
  for (const auto& kernel : outcome.result["kernels"]) EXPECT_EQ(kernel["name"], "fill(int*)");
}

TEST_P(EitherFrontEnd, MeetsTheRuntimeThatItExpects) {
  const Outcome outcome = run({"-s", "compiler.flags=--default-stream=per-thread", program("interface.cu")});
  EXPECT_THAT(outcome, Passes());
  EXPECT_THAT(outcome.result["compiler"].get<std::string>(), testing::StartsWith(GetParam()));
  EXPECT_NE(outcome.result["launches"][0]["stream"], 0);
  std::string quoted;
  for (const auto& line : outcome.result["kernels"][0]["lines"]) {
    if (line["line"] == 0) continue;
    EXPECT_EQ(line["file"], program("interface.cu"));
    quoted += line["text"].get<std::string>();
  }
  EXPECT_THAT(quoted, testing::HasSubstr("atomicAdd(count, 1);"));
}

HEDDLE_WITH_EACH_FRONT_END(EitherFrontEnd);

class Nvcc : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_nvcc()) GTEST_SKIP() << "there is no nvcc";
  }

  /// Builds "program" in the scratch folder.
  void nvcc(const std::string& source, Heddle::Arguments flags) const {
    flags.insert(flags.begin(), {"nvcc", heddle_.write("main.cu", source), "-o", heddle_.path("program")});
    const Captured build = run_captured({flags});
    ASSERT_EQ(build.exit.code, 0) << build.output;
  }

  void expect_refusal(const std::string& target, const std::string& message) const {
    const Outcome run = heddle_.run({target});
    EXPECT_EQ(run.exit_code, 2) << run;
    EXPECT_THAT(run.err, testing::HasSubstr(message));
  }

  const Heddle heddle_;
};

constexpr const char* kSmallest = "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n";

TEST_F(Nvcc, AStaticRuntimeGetsTheFlagEvenBehindAScript) {
  nvcc(kSmallest, {});
  expect_refusal("./program", "rebuild it with -cudart shared");
  expect_refusal(heddle_.write_script("script", "./program"), "rebuild it with -cudart shared");
}

TEST_F(Nvcc, MachineCodeAloneGetsTheFlag) {
  nvcc(kSmallest, {"-cudart=shared", "-gencode=arch=compute_80,code=sm_80"});
  const std::string advice = "rebuild it with -gencode arch=compute_80,code=compute_80";
  expect_refusal("./program", advice);
  EXPECT_THAT(heddle_.run({heddle_.write_script("script", "./program")}).err, testing::HasSubstr(advice));
}

TEST_F(Nvcc, ABinaryGetsOurRuntimeWhateverItsRpathAndIsToldWhatThatLacks) {
  for (const char* name : {"toolkit/libcudart.so.12", "toolkit/libcudart.so.13"})
    heddle_.write(name, "The loader would give up on this.");
  nvcc(R"(
    __global__ void k(int* p) {
    #ifdef __CUDA_ARCH__
      *p = __CUDA_ARCH__ / 10;
    #endif
    }
    int main(int count, char**) {
      if (count > 1) cudaGraphicsUnregisterResource(nullptr);
      int* p;
      cudaMallocHost(&p, 4);
      k<<<1, 1>>>(p);
      cudaDeviceSynchronize();
      return *p;
    })",
       {"-cudart=shared", "-gencode=arch=compute_90,code=compute_90",
        "-gencode=arch=compute_75,code=compute_75",
        "-Xlinker=-z,lazy,--disable-new-dtags,-rpath," + heddle_.path("toolkit")});
  const Outcome run = heddle_.run({"./program"});
  EXPECT_EQ(run.exit_code, 75) << run;
  EXPECT_THAT(run.err, testing::HasSubstr("heddle lacks: cudaGraphicsUnregisterResource"));
}

TEST_F(Nvcc, CubAndThrustGiveRightResults) {
  const Heddle::Arguments target{"-s", "compiler.frontend=nvcc", program("libraries.cu")};
  for (Heddle::Arguments options : {Heddle::Arguments{"--functional"}, {"-c", "v100"}}) {
    options.insert(options.end(), target.begin(), target.end());
    EXPECT_THAT(heddle_.run(options), Passes()) << options[0];
  }
}

}  // namespace
}  // namespace heddle::test
