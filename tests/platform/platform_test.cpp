#include <gmock/gmock.h>
#include <heddle/gpu.h>

#include <functional>
#include <numeric>
#include <optional>

#include "tests/platform/memory.h"

namespace heddle::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

/// add(words, stride, turns) adds `step` to every stride-th word, that many times. It takes a power of two of
/// threads, and in each turn they move on by 1056 words, so that lines are evicted and written again.
constexpr const char* kPtx = R"(.version 7.0
.target sm_70
.address_size 64
.global .align 4 .u32 step = 5;
.visible .entry add(.param .u64 words, .param .u32 stride, .param .u32 turns) {
  .reg .pred %p; .reg .b32 %r<10>; .reg .b64 %a<3>;
  ld.param.u64 %a0, [words]; ld.param.u32 %r0, [stride]; ld.param.u32 %r1, [turns];
  mov.u32 %r2, %tid.x; mov.u32 %r3, %ctaid.x; mov.u32 %r4, %ntid.x; mov.u32 %r5, %nctaid.x;
  mad.lo.u32 %r2, %r3, %r4, %r2; mad.lo.u32 %r5, %r5, %r4, -1; ld.global.u32 %r6, [step];
again:
  mul.lo.u32 %r7, %r2, %r0; mad.wide.u32 %a1, %r7, 4, %a0; red.global.add.u32 [%a1], %r6;
  add.u32 %r2, %r2, 1056; and.b32 %r2, %r2, %r5;
  sub.u32 %r1, %r1, 1; setp.ne.u32 %p, %r1, 0; @%p bra again;
  ret;
})";

class Host : public sc_core::sc_module {
 public:
  bool finished = false;

  SC_HAS_PROCESS(Host);
  Host(const sc_core::sc_module_name& name, std::function<void()> work)
      : sc_module(name), work_(std::move(work)) {
    SC_THREAD(run);
  }

 private:
  void run() {
    work_();
    finished = true;
  }

  std::function<void()> work_;
};

class Platform : public testing::Test {
 protected:
  static constexpr unsigned kThreads = 32768;

  void build(const std::string& machine = "gtx480", std::vector<std::string> overrides = {}) {
    overrides.emplace_back("dram.megabytes=16");
    gpu = std::make_unique<Gpu>("gpu", Gpu::Settings{machine, overrides, Memory::kBase});
    gpu->socket.bind(memory.socket);
    gpu->load_ptx(kPtx);
    buffer = gpu->allocate(sizeof(uint32_t) * 2 * kThreads);
    words = memory.words(buffer.address, size_t{2} * kThreads);
  }

  /// The simulation must come to its end by itself.
  void simulate(const std::function<void()>& work) {
    const Host host("host", work);
    sc_core::sc_start();
    EXPECT_TRUE(host.finished);
    EXPECT_THAT(memory.checker.breaches, IsEmpty());
    EXPECT_EQ(memory.checker.open_transactions(), 0);
  }

  Gpu::Metrics add(unsigned stride, unsigned turns) {
    return gpu->launch("add", {kThreads / 256}, {256}, {buffer, stride, turns});
  }

  /// Between launches the host rewrites what the GPU's caches hold, with and without a pause.
  void expect_right_sums() {
    simulate([&] {
      for (unsigned round = 1; round <= 3; ++round) {
        std::iota(words.begin(), words.end(), round);
        if (round == 3) sc_core::wait(77, sc_core::SC_US);
        add(2, 6);
        unsigned wrong = 0;
        for (unsigned i = 0; i < words.size(); ++i)
          wrong += words[i] != i + round + (i % 2 == 0 ? 5 * 6 : 0) ? 1 : 0;
        EXPECT_EQ(wrong, 0) << "in round " << round;
      }
    });
    EXPECT_GT(memory.writes, 0);
  }

  Memory memory{"memory"};
  std::unique_ptr<Gpu> gpu;
  Gpu::Buffer buffer{};
  std::span<uint32_t> words;
};

TEST_F(Platform, AnErraticMemoryGetsTheRightData) {
  memory.is_erratic = true;
  build("gtx480", {"l2.bytes=49152"});
  expect_right_sums();
}

TEST_F(Platform, SoDoesOneUnderDeNovo) {
  memory.is_erratic = true;
  build("gtx480", {"l2.bytes=49152", "memory.protocol=denovo", "gpu.sm_count=3"});
  expect_right_sums();
}

TEST_F(Platform, SoDoesOneBehindALastLevelCache) {
  memory.is_erratic = true;
  build("gen9", {"l2.bytes=65536", "llc.bytes=131072"});
  expect_right_sums();
}

TEST_F(Platform, SoDoesOneWithoutByteEnables) {
  memory.takes_byte_enables = false;
  build("gtx480", {"l2.bytes=49152", "compiler.coarsen=2"});
  expect_right_sums();
}

TEST_F(Platform, TheMemorysLatencyIsTheKernels) {
  build();
  simulate([&] {
    const auto cycles_at = [&](unsigned latency_ns) {
      memory.latency_ns = latency_ns;
      return gpu->launch("add", {1}, {1}, {gpu->allocate(4), 1, 1}).at("cycles");
    };
    cycles_at(100);  // brings the code and `step` into the L2
    const double near = cycles_at(100);
    EXPECT_NEAR(cycles_at(1100) - near, 700, 2);  // one miss, of a microsecond more at 700 MHz
  });
}

TEST_F(Platform, ALaunchTakesItsCyclesAndCountsItsWork) {
  build();
  simulate([&] {
    sc_core::wait(1, sc_core::SC_MS);
    const Gpu::Metrics metrics = add(1, 1);
    const double cycles = (sc_core::sc_time_stamp().to_seconds() - 1e-3) * 700e6;
    EXPECT_NEAR(cycles, 3500 + metrics.at("cycles"), 300);
    EXPECT_EQ(metrics.at("counters.dispatch.warps"), kThreads / 32);
    EXPECT_EQ(metrics.at("sm_cycles"), 15 * metrics.at("cycles"));
    EXPECT_NEAR(memory.bytes_read, 4 * kThreads, 1024);
  });
}

TEST_F(Platform, LaunchesOfTwoThreadsTakeTurns) {
  build();
  std::ranges::fill(words, 0);
  const Host other("other", [&] { add(1, 1); });
  simulate([&] { add(1, 2); });
  EXPECT_EQ(std::ranges::count(words, 15), kThreads);
}

TEST_F(Platform, AKernelGoesByItsNameInTheSource) {
  build();
  gpu->load_ptx(
      ".version 7.0\n.target sm_70\n.address_size 64\n.entry _Z2tkILi7EEvv() { ret; }\n.entry _Z5plainv() { "
      "ret; }");
  simulate([&] {
    for (const char* name : {"tk<7>", "plain", "_Z5plainv"})
      EXPECT_EQ(gpu->launch(name, {1}, {1}, {}).at("warp_instructions"), 1);
  });
}

TEST_F(Platform, AWrongCallIsRefusedAndAFaultIsFinal) {
  const auto refuses = [](const char* text) { return ThrowsMessage<std::runtime_error>(HasSubstr(text)); };
  build();
  EXPECT_THAT([&] { gpu->load_ptx("\nnonsense"); }, refuses("PTX:2"));
  EXPECT_THAT([&] { gpu->allocate(1 << 30); }, refuses("dram.megabytes"));
  EXPECT_THAT([&] { gpu->free({1, 1}); }, refuses("no buffer"));
  EXPECT_THAT([&] { add(1, 1); }, refuses("SC_THREAD"));
  simulate([&] {
    EXPECT_THAT([&] { gpu->launch("sub", {1}, {1}, {}); }, refuses("a kernel sub"));
    EXPECT_THAT([&] { gpu->launch("add", {1}, {1}, {buffer}); }, refuses("takes 3 arguments, not 1"));
    EXPECT_THAT([&] { gpu->launch("add", {1}, {1}, {buffer, 1.0, 1}); },
                refuses("argument 2 of add has 8 bytes"));
    EXPECT_THAT([&] { gpu->launch("add", {1}, {4096}, {buffer, 1, 1}); }, refuses("the block is 4096x1x1"));
    add(1, 1);
    EXPECT_THAT([&] { add(3, 1); }, refuses("past the end"));
    EXPECT_THAT([&] { add(1, 1); }, refuses("an earlier launch has failed"));
  });
}

TEST_F(Platform, AMemoryWithoutDebugTransportIsNamed) {
  memory.serves_debug = false;
  build();
  simulate([&] {
    EXPECT_THAT([&] { add(1, 1); }, ThrowsMessage<std::runtime_error>(HasSubstr("transport_dbg")));
  });
}

TEST_F(Platform, AnErrorResponseStopsTheSimulation) {
  memory.fails = true;
  build();
  const Host host("host", [&] { add(1, 1); });
  EXPECT_THAT([] { sc_core::sc_start(); },
              ThrowsMessage<std::exception>(HasSubstr("TLM_ADDRESS_ERROR_RESPONSE")));
}

TEST(ProtocolChecker, FindsBreaches) {
  ProtocolChecker checker;
  tlm::tlm_generic_payload first, second;
  checker.see(first, tlm::BEGIN_REQ, {});
  checker.see(second, tlm::BEGIN_REQ, {});
  first.set_address(4);
  checker.see(first, tlm::BEGIN_RESP, {});
  checker.see(first, tlm::END_REQ, {});
  EXPECT_THAT(checker.breaches,
              testing::IsSupersetOf({"one request is open at a time", "lengths are not zero",
                                     "phases come in order", "attributes and written data do not change"}));
}

}  // namespace
}  // namespace heddle::test
