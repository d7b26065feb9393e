// The words of a call, right and wrong.
#include "tests/cli/command_test.h"

namespace heddle::test {
namespace {

using Call = CommandTest;

TEST_F(Call, StandardStreamsAndArgumentsAreThePrograms) {
  write_script("echo.sh", R"(cat; printf '[%s]' "$@")");
  input = "typed\n";
  const Outcome outcome = run({"echo.sh", "--", "-o", "a b", "$(x)", "--", ""});
  EXPECT_EQ(outcome.out, "typed\n[-o][a b][$(x)][--][]");
  EXPECT_THAT(outcome.err, HasSubstr("launched no kernel"));
}

TEST_F(Call, SourcesCompileWithIncludesAndDefinitions) {
  write("in clude/step.h", "#define STEP 2\n");
  write("my prog.cu", R"(#include <cstdio>
#include "step.h"
__global__ void fill(int* out) { out[threadIdx.x] = START + STEP * threadIdx.x; }
int main() {
  int *device, last = 0;
  cudaMalloc(&device, 32 * sizeof(int));
  fill<<<1, 32>>>(device);
  cudaMemcpy(&last, device + 31, sizeof last, cudaMemcpyDeviceToHost);
  printf("%d", last);
})");
  Outcome outcome = run({"-I", "in clude", "-DSTART=100", "my prog.cu"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_EQ(outcome.out, "162");
  EXPECT_EQ(outcome.result["command"].dump(), R"(["my prog.cu","-Iin clude","-DSTART=100"])");
  EXPECT_THAT(outcome.result["compiler"].get<std::string>(), StartsWith("clang"));
  EXPECT_THAT(outcome.err, HasSubstr("my prog.cu:3  __global__ void fill"));
}

TEST_F(Call, ModeAndLimitReachTheRuntime) {
  Outcome functional = run({"--functional", "saxpy", "--", "1000"});
  EXPECT_EQ(functional.result["launches"][0]["mode"], "functional") << functional;
  EXPECT_EQ(functional.result["total"]["cycles"], 0);

  Outcome limited = run({"--max-cycles", "100", "saxpy", "--", "1000"});
  EXPECT_EQ(limited.exit_code, 3) << limited;
  EXPECT_EQ(limited.result["status"], "limit");
}

TEST_F(Call, AnInstalledCopyFindsItsOwnFiles) {
  const Captured install =
      run_captured({{HEDDLE_CMAKE, "--install", HEDDLE_BINARY_DIR, "--prefix", path("prefix")}});
  ASSERT_EQ(install.exit.code, 0) << install.output;
  executable = path("prefix/bin/heddle");
  environment["HEDDLE_CACHE_DIR"] = path("cache");
  Outcome outcome = run({"saxpy", "--", "1000"});
  EXPECT_THAT(outcome.out, HasSubstr("PASS")) << outcome;
  EXPECT_THAT(outcome.result["kernels"].dump(), HasSubstr(path("prefix/share/heddle/workloads/saxpy.cu")));
}

TEST_F(Call, AWrongOneSaysWhatIsWrongAndLeavesNothing) {
  write("notes.txt", "");
  write("broken.cu", "\nint main() { return missing; }");
  write("bad.toml", "\ngpu.sm_count = 0");
  const std::pair<std::string, std::string> cases[] = {
      {"", "Usage"},
      {"rnu saxpy", "unknown command 'rnu'; use run"},
      {"run", "TARGET"},
      {"run --fast saxpy", "--fast"},
      {"run --max-cycles -5 saxpy", "--max-cycles"},
      {"run --max-cycles 0 saxpy", "--max-cycles"},
      {"run --max-cycles 1e6 saxpy", "'1e6'"},
      {"run saxpi", "saxpy"},
      {"run saxpy 4096", "'4096'"},
      {"run k.cu 4096", "after --"},
      {"run gone.cu", "cannot read gone.cu"},
      {"run notes.txt", "neither executable nor a source"},
      {"run -DX sh", "-I and -D are for source files"},
      {"run broken.cu", "broken.cu:2"},
      {"run -c bad.toml saxpy", "bad.toml:2"},
      {"run -s sm.scheduler=\x1b[2J saxpy", "'?[2J'"},
      {"config --reference -c gtx480", "excludes"},
      {"list all", "all"},
  };
  for (const auto& [words, expected] : cases)
    EXPECT_THAT(refusal(model::split(words, ' ')), HasSubstr(expected)) << words;
  EXPECT_FALSE(exists("heddle-out"));
}

TEST_F(Call, ConfigPrintsWhatItLoads) {
  const std::string printed = call({"config", "-s", "l1.mshr_entries=7"}).out;
  EXPECT_THAT(printed, HasSubstr("(1 to 4096)\nmshr_entries = 7\n"));
  EXPECT_EQ(call({"config", "-c", write("mine.toml", printed)}).out, printed);
}

TEST_F(Call, TheReferencePageIsCurrent) {
  EXPECT_EQ(read(source_path("docs/configuration.md")), call({"config", "--reference"}).out)
      << "Run: build/bin/heddle config --reference > docs/configuration.md";
}

TEST_F(Call, ListVersionAndHelpGoToStandardOutput) {
  EXPECT_THAT(call({"list"}).out,
              AllOf(HasSubstr("gtx480      NVIDIA"), HasSubstr("saxpy       Stresses DRAM")));
  EXPECT_THAT(call({"--version"}).out, testing::MatchesRegex("heddle [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const Outcome help = call({"run", "--help"});
  EXPECT_EQ(help.exit_code, 0);
  EXPECT_THAT(help.out, HasSubstr("--max-cycles"));
}

}  // namespace
}  // namespace heddle::test
