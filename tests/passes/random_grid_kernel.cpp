#include "tests/passes/random_grid_kernel.h"

#include <fmt/core.h>

#include <array>
#include <random>
#include <vector>

#include "tests/passes/bench.h"

namespace heddle::test {
namespace {

// The buffer's first words are the threads' own. Others are only read, or only added to.
constexpr uint32_t kReadBytes = 4 * 8192;
constexpr uint32_t kSumBytes = 4 * 12288;
constexpr uint32_t kMaxThreads = 192;
constexpr unsigned kValues = 5;  ///< %r10 and on
constexpr unsigned kCommons =
    3;  ///< %r20 and on, which differ only through the branches around their writers

const char* const kFunctions = R"(
  .shared .align 4 .b8 fixed[768];
  .extern .shared .align 4 .b8 sized[];
  .func (.param .b32 result) placed(.param .align 4 .b8 pair[8]) {
    .reg .b32 %x<5>; .reg .pred %q;
    ld.param.u32 %x0, [pair]; ld.param.u32 %x1, [pair+4]; mov.u32 %x2, %tid.x; mov.u32 %x3, %nctaid.x;
    mad.lo.u32 %x4, %x2, %x3, %x0; st.param.b32 [result], %x4;
    setp.lt.u32 %q, %x2, 9; @%q ret;
    mov.u32 %x3, %ctaid.x; mad.lo.u32 %x4, %x3, %x1, %x4; st.param.b32 [result], %x4; ret;
  }
  .func (.param .b32 result) steps(.param .b32 from) {
    .reg .b32 %x<2>; .reg .pred %q;
    ld.param.u32 %x0, [from]; mov.u32 %x1, 1; setp.eq.u32 %q, %x0, 0; @%q bra DONE;
    { .param .b32 a; .param .b32 b; sub.u32 %x1, %x0, 1; st.param.b32 [a], %x1;
      call (b), steps, (a); ld.param.u32 %x1, [b]; }
    mad.lo.u32 %x1, %x1, 3, %x0;
    DONE: st.param.b32 [result], %x1; ret;
  })";

/// Where a statement stands.
struct Place {
  unsigned depth = 0;
  bool is_together = true;  ///< all live threads of the block come here at once
  std::string break_label{};
  std::string continue_label{};
  bool loop_has_barriers = false;
};

class Generator {
 public:
  Generator(std::mt19937& random, const RandomGridKernel& kernel, bool shuffles)
      : random_(random), kernel_(kernel), shuffles_(shuffles) {}

  std::string body() {
    text_ = ".local .align 4 .b8 own[16]; mov.u64 %a3, own; mov.u32 %r5, fixed; mov.u32 %r6, sized;\n";
    for (unsigned i = 0; i < kValues; ++i) add("mad.lo.u32 %r1{}, %r0, {}, {};", i, pick(9), pick(99));
    for (unsigned i = 0; i < kCommons; ++i) add("add.u32 %r2{}, %r4, {};", i, pick(99));
    for (unsigned i = 0; i < 4; ++i) add("st.local.u32 [own+{}], {};", 4 * i, i);
    add("mad.lo.u32 %r7, %r1, 4, %r5; st.shared.u32 [%r7], %r0; mad.lo.u32 %r8, %r1, 4, %r6; st.shared.u32 "
        "[%r8], %r2;");
    statements({}, 8);
    add("TAIL: ld.global.u32 %r9, [%a1];");
    for (unsigned i = 0; i < kValues; ++i) add("mad.lo.u32 %r9, %r9, 31, %r1{};", i);
    add("mad.lo.u32 %r9, %r9, 31, {}; st.global.u32 [%a1], %r9;", common());
    return text_;
  }

 private:
  template <typename... Parts>
  void add(fmt::format_string<Parts...> format, Parts&&... parts) {
    text_ += fmt::format(format, std::forward<Parts>(parts)...) + '\n';
  }

  uint32_t pick(uint32_t count) { return random_() % count; }
  std::string fresh(const char* kind = "%r") { return kind + std::to_string(100 + next_++ % 900); }
  std::string value() { return fmt::format("%r1{}", pick(kValues)); }
  std::string common() { return fmt::format("%r2{}", pick(kCommons)); }
  std::string any() {
    return pick(3) == 0 ? common() : pick(4) == 0 ? fmt::format("%r{}", pick(5)) : value();
  }

  std::string masked(const std::string& source, uint32_t mask) {
    std::string result = fresh();
    add("and.b32 {}, {}, {};", result, source, mask);
    return result;
  }

  std::string address(const char* base, const std::string& index, uint32_t mask) {
    const std::string word = masked(index, mask);
    std::string result = fresh("%a");
    add("mad.wide.u32 {}, {}, 4, {};", result, word, base);
    return result;
  }

  /// A number from 0 to 3.
  std::string small(bool for_whole_block) {
    if (for_whole_block) return masked(pick(3) == 0 ? "%r4" : "%r2", 3);
    const std::string shifted = fresh();
    add("shr.u32 {}, {}, {};", shifted, any(), pick(6));
    return masked(shifted, 3);
  }

  std::string condition(bool for_whole_block) {
    std::string result = fresh("%p");
    const uint32_t kind = pick(4);
    if (kind == 0) {
      const std::string number = small(for_whole_block);
      add("setp.{}.u32 {}, {}, 1;", pick(2) == 0 ? "eq" : "gt", result, number);
    } else if (for_whole_block) {
      add("setp.lt.u32 {}, {}, {};", result, kind == 1 ? "%r4" : "%r2", pick(kernel_.shape.grid.count() + 1));
    } else {
      const uint32_t threads = kernel_.shape.block.count() * (kind == 1 ? 1 : kernel_.shape.grid.count());
      add("setp.lt.u32 {}, {}, {};", result, kind == 1 ? "%r1" : "%r0", pick(threads));
    }
    return (pick(2) == 0 ? "!" : "") + result;
  }

  void statements(const Place& place, unsigned most) {
    for (unsigned count = 1 + pick(most); count > 0; --count) {
      const uint32_t kind = pick(place.depth < 3 ? 12 : 7);
      if (kind < 4) {
        plain();
      } else if (kind == 4) {
        leave(place);
      } else if (kind < 7) {
        place.is_together ? meet() : plain();
      } else {
        kind < 10 ? branch(place) : loop(place);
      }
    }
  }

  void plain() {
    const std::string a = value(), b = any(), c = any(), t = fresh();
    switch (pick(11)) {
      case 0:
        return add("mad.lo.u32 {0}, {0}, 5, {1};", common(), pick(9));
      case 1:
        return add("ld.global.u32 {0}, [{1}+{2}]; add.u32 {3}, {3}, {0};", t, address("%a0", b, 255),
                   kReadBytes, a);
      case 2:
        return add("ld.global.u32 {0}, [%a1]; mad.lo.u32 {0}, {0}, 3, {1}; st.global.u32 [%a1], {0};", t, b);
      case 3:
        return add("red.global.add.u32 [{}+{}], {};", address("%a0", b, 15), kSumBytes, c);
      case 4:
        return add("st.local.u32 [{}], {}; ld.local.u32 {}, [own+4];", address("%a3", b, 3), c, a);
      case 5:
        return add("add.cc.u32 {0}, {1}, 0xffffff80; addc.u32 {2}, {2}, {0};", t, b, a);
      case 6:
        return add("@{0} mad.lo.u32 {1}, {1}, 7, {2};", condition(pick(2) == 0), a, b);
      case 7:
        return add(
            "{{ .param .align 4 .b8 p[8]; .param .b32 r; st.param.b32 [p], {}; st.param.b32 [p+4], {};"
            "call (r), placed, (p); ld.param.u32 {}, [r]; }}",
            b, c, a);
      case 8:
        if (pick(3) > 0) return;
        return add(
            "{{ .param .b32 p; .param .b32 r; st.param.b32 [p], {0}; call (r), steps, (p);"
            "ld.param.u32 {1}, [r]; }} add.u32 {2}, {2}, {1};",
            masked(b, 3), t, a);
      default:
        return add("mad.lo.u32 {}, {}, {}, {};", a, b, 3 + 2 * pick(9), c);
    }
  }

  void meet() {
    const std::string a = value(), t = fresh();
    if (shuffles_ && pick(2) == 0)
      return add("shfl.sync.bfly.b32 {0}, {1}, {2}, 31, -1; add.u32 {1}, {1}, {0};", t, a, 1 + pick(31));
    if (pick(4) == 0) {
      const std::string vote = condition(false), all = fresh("%p");
      if (pick(2) == 0) return add("bar.red.popc.u32 {0}, 0, {1}; add.u32 {2}, {2}, {0};", t, vote, a);
      return add("bar.red.{0}.pred {1}, 0, {2}; @{1} add.u32 {3}, {3}, 77;", pick(2) == 0 ? "and" : "or", all,
                 vote, a);
    }
    const bool is_fixed = pick(2) == 0;
    add("st.shared.u32 [{}], {}; bar.sync 0;", is_fixed ? "%r7" : "%r8", any());
    add("mad.lo.u32 {0}, %r1, 3, {1}; rem.u32 {0}, {0}, %r3; mad.lo.u32 {0}, {0}, 4, {2};", t, pick(50),
        is_fixed ? "%r5" : "%r6");
    add("ld.shared.u32 {0}, [{0}]; add.u32 {1}, {1}, {0}; bar.sync 0;", t, a);
  }

  void leave(const Place& place) {
    const bool for_whole_block = pick(2) == 0;
    const bool is_together = for_whole_block && place.is_together;
    if (!place.break_label.empty() && (is_together || !place.loop_has_barriers))
      return add("@{} bra {};", condition(for_whole_block),
                 pick(3) > 0 ? place.break_label : place.continue_label);
    if (shuffles_ && !is_together) return;
    add("@{} {};", condition(for_whole_block), is_together && pick(2) == 0 ? "bra TAIL" : "ret");
  }

  void branch(Place place) {
    const bool for_whole_block = pick(3) == 0;
    const std::string otherwise = fresh("ELSE") + std::to_string(labels_++), end = otherwise + "END";
    for (uint32_t tests = pick(4) == 0 ? 2 : 1; tests > 0; --tests)
      add("@{} bra {};", condition(for_whole_block), otherwise);
    ++place.depth;
    place.is_together &= for_whole_block;
    statements(place, 3);
    add("bra {}; {}:", end, otherwise);
    if (pick(2) == 0) statements(place, 2);
    add("{}:", end);
  }

  void loop(const Place& outer) {
    const bool for_whole_block = pick(2) == 0;
    const bool has_barriers = outer.is_together && for_whole_block && pick(3) > 0;
    const std::string top = fresh("LOOP") + std::to_string(labels_++), counter = fresh(), more = fresh("%p");
    const std::string bound = small(for_whole_block);
    const bool tests_first = pick(2) == 0;
    add("mov.u32 {}, 0; {}:", counter, top);
    if (tests_first) add("setp.le.u32 {0}, {1}, {2}; @!{0} bra {3}END;", more, counter, bound, top);
    add("mad.lo.u32 {0}, {0}, 3, {1};", value(), counter);
    statements({outer.depth + 1, has_barriers, top + "END", top + "NEXT", has_barriers}, 3);
    add("{0}NEXT: add.u32 {1}, {1}, 1;", top, counter);
    tests_first ? add("bra {};", top)
                : add("setp.le.u32 {0}, {1}, {2}; @{0} bra {3};", more, counter, bound, top);
    add("{}END:", top);
  }

  std::mt19937& random_;
  const RandomGridKernel& kernel_;
  bool shuffles_;
  std::string text_;
  unsigned next_ = 0;
  unsigned labels_ = 0;
};

}  // namespace

RandomGridKernel::RandomGridKernel(uint32_t seed) {
  std::mt19937 random(seed);
  constexpr auto kBlocks =
      std::to_array<ptx::Dim3>({{64}, {128}, {kMaxThreads}, {16, 8}, {32, 3}, {100}, {7, 5}});
  constexpr auto kGrids = std::to_array<ptx::Dim3>({{8}, {7}, {12}, {3, 4}, {5, 3}, {2}});
  shape.block = kBlocks.at(random() % kBlocks.size());
  shape.grid = kGrids.at(random() % kGrids.size());
  shape.dynamic_shared_bytes = 4 * shape.block.count();
  n = random() % 16;
  const bool shuffles = shape.block.count() % 32 == 0 && random() % 4 == 0;
  module = module_of(Generator(random, *this, shuffles).body(), kFunctions);
}

}  // namespace heddle::test
