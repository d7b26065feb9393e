// Kernels that go wrong: what the program is told, and what its user is.
#include "tests/runtime/cases.h"

namespace heddle::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// The program's own checks pass, since it expects the error.
Outcome run_faulting(const std::string& name, const Heddle::Arguments& options = {}) {
  Outcome run = run_case("faults.cu", name, options);
  EXPECT_EQ(run.out, "PASS\n") << run;
  EXPECT_EQ(run.exit_code, 3);
  EXPECT_EQ(run.result["status"], "fault");
  return run;
}

TEST(Fault, OutOfBoundsNamesThePlaceAndEndsAllWork) {
  for (const Heddle::Arguments& options : {Heddle::Arguments{}, Heddle::Arguments{"--functional"}}) {
    const Outcome run = run_faulting("out_of_bounds", options);
    EXPECT_THAT(run.err, AllOf(HasSubstr("store(int*, int)"), HasSubstr(place_of("stores")),
                               HasSubstr("cudaMalloc #1")));
    EXPECT_EQ(run.result["launches"].size(), 2);
  }
}

TEST(Fault, SaysThatAPassHasRenumberedTheThreads) {
  EXPECT_THAT(
      run_faulting("stray_value_used", {"-s", "compiler.coarsen=2", "-s", "compiler.coarsen_level=thread"})
          .err,
      HasSubstr("numbered as after the pass coarsen"));
}

TEST(Fault, EveryCopyOfACoarsenedLoadMayStray) {
  EXPECT_THAT(run_case("faults.cu", "stray_rows_unused", {"-s", "compiler.coarsen=32"}), Passes());
}

TEST(Fault, AStrayLoadIntoSharedMemoryCountsOnlyIfItsValueIsUsed) {
  for (const Heddle::Arguments& options : {Heddle::Arguments{}, Heddle::Arguments{"--functional"}}) {
    const Outcome unused = run_case("faults.cu", "stray_value_unused", options);
    EXPECT_THAT(unused, Passes());
    EXPECT_THAT(unused.err, HasSubstr(place_of("strays") + ": warning"));
    EXPECT_THAT(run_faulting("stray_value_used", options).err,
                AllOf(HasSubstr(place_of("strays")), HasSubstr("cudaMalloc #1")));
  }
}

TEST(Fault, Misaligned) { EXPECT_THAT(run_faulting("misaligned").err, HasSubstr(place_of("stores"))); }

TEST(Fault, FreedMemory) { EXPECT_THAT(run_faulting("freed").err, HasSubstr(place_of("stores"))); }

TEST(Fault, PageableMemory) { EXPECT_THAT(run_faulting("host_pointer").err, HasSubstr(place_of("stores"))); }

TEST(Fault, CountsEvenIfTheProgramNeverAsks) {
  EXPECT_THAT(run_faulting("ignored").err, HasSubstr(place_of("stores")));
}

TEST(Fault, AnUnsupportedCallIsNamed) {
  EXPECT_THAT(run_faulting("unsupported_call").err,
              AllOf(HasSubstr("'undefined()'"), HasSubstr(place_of("calls"))));
}

TEST(Fault, AnUnsupportedCallMattersOnlyIfReached) {
  EXPECT_THAT(run_case("faults.cu", "unsupported_but_not_reached"), Passes());
}

TEST(Fault, PtxThatDoesNotParseFailsTheLaunch) {
  const Heddle heddle;
  heddle.write("odd.cu",
               "__global__ void odd() { asm volatile(\"] [\"); }\n"
               "int main() { odd<<<1, 1>>>(); puts(cudaGetErrorName(cudaGetLastError())); }\n");
  const Outcome run = heddle.run({"odd.cu"});
  EXPECT_EQ(run.out, "cudaErrorInvalidPtx\n") << run;
  EXPECT_THAT(run.err, HasSubstr("the PTX of odd():"));
}

TEST(Fault, ADeadlockStopsTheProgramAndKeepsItsOutput) {
  const Outcome run = run_case("faults.cu", "deadlock");
  EXPECT_EQ(run.exit_code, 3);
  EXPECT_EQ(run.result["status"], "deadlock");
  EXPECT_EQ(run.out, "before\n");
  EXPECT_THAT(run.err, HasSubstr(place_of("spins")));
}

TEST(Fault, TheCycleLimitCountsAllLaunchesTogether) {
  const Outcome run = run_case("faults.cu", "endless_launches", {"--max-cycles", "50000"});
  EXPECT_EQ(run.exit_code, 3);
  EXPECT_EQ(run.result["status"], "limit");
  EXPECT_GT(run.result["launches"].size(), 1);
  EXPECT_EQ(run.result["total"]["cycles"], 50000);
}

TEST(Fault, TheCycleLimitEndsAFunctionalRunToo) {
  const Outcome run = run_case("faults.cu", "endless_launches", {"--functional", "--max-cycles", "100"});
  EXPECT_EQ(run.result["status"], "limit") << run;
}

}  // namespace
}  // namespace heddle::test
