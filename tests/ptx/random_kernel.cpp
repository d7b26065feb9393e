#include "tests/ptx/random_kernel.h"

#include <fmt/core.h>

#include <array>
#include <functional>
#include <map>
#include <random>
#include <utility>

#include "tests/ptx/kernel.h"

namespace heddle::ptx::test {
namespace {

using fmt::format;

constexpr unsigned kCells = 4;  ///< words that a thread owns in each space; global word 0 is its checksum
constexpr unsigned kMaxDepth = 3;
constexpr std::array kSpaces{"global", "shared", "local"};

constexpr const char* kCallee = R"(
  .func (.param .b64 result) mix(.param .align 8 .b8 both[16]) {
    .reg .pred odd; .reg .b32 narrow, bit; .reg .b64 wide;
    ld.param.u64 wide, [both];
    ld.param.u32 narrow, [both+8];
    st.param.b64 [result], wide;
    and.b32 bit, narrow, 1;
    setp.ne.u32 odd, bit, 0;
    @odd ret;
    mad.wide.u32 wide, narrow, 3, wide;
    st.param.b64 [result], wide;
  })";

constexpr const char* kPrologue = R"(
  .reg .b32 %n<9999>; .reg .b64 %w<9999>; .reg .pred %q<9999>;
  .reg .b64 global_base, shared_base, local_base;
  .shared .align 8 .b8 shared_cells[1024];
  .local .align 8 .b8 local_cells[32];
  mad.wide.u32 global_base, %r0, 24, %rd0;
  mov.u64 %rd1, shared_cells;
  mad.wide.u32 shared_base, %r0, 32, %rd1;
  mov.u64 local_base, local_cells;
  st.shared.v2.u64 [shared_base], {0, 0}; st.shared.v2.u64 [shared_base+16], {0, 0};
  st.local.v2.u64 [local_base], {0, 0}; st.local.v2.u64 [local_base+16], {0, 0};
)";

struct Thread {
  std::map<std::string, uint64_t> values;
  std::array<std::array<uint64_t, kCells>, kSpaces.size()> cells{};
  bool exited = false;

  /// A name, or a literal.
  uint64_t operator[](const std::string& operand) const {
    return operand[0] == '%' ? values.at(operand) : std::stoull(operand);
  }
};

using Action = std::function<void(Thread&)>;
using Formula = std::function<uint64_t(Thread&)>;

/// Writes PTX, and returns what that PTX should do.
class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  std::string text = kPrologue;

  Action kernel() {
    const Action first = define(true, "cvt.u64.u32 {0}, %r0", [](Thread& t) { return t["%r0"]; });
    const Action rest = sequence(20 + below(40), 0);
    return [=](Thread& t) { first(t), rest(t); };
  }

 private:
  uint32_t below(size_t bound) { return random_() % bound; }
  std::string fresh(char kind) { return format("%{}{}", kind, ++names_); }
  std::string variable(bool wide) { return visible_[wide][below(visible_[wide].size())]; }
  std::string operand(bool wide) {
    return below(5) == 0 ? std::to_string(below(3) * below(1000)) : variable(wide);
  }

  /// Values made in a sequence die at its end, where some count in the checksum.
  Action sequence(unsigned length, unsigned depth) {
    const auto outer = visible_;
    std::vector<Action> actions(length);
    for (Action& action : actions) action = statement(depth);
    for (unsigned i = below(length + 1); i > 0; --i) actions.push_back(observe());
    visible_ = outer;
    return [=](Thread& t) {
      for (const Action& action : actions) {
        if (!t.exited) action(t);
      }
    };
  }

  Action statement(unsigned depth) {
    const uint32_t choice = below(depth < kMaxDepth ? 24 : 20);
    if (choice < 9) return arithmetic(below(2) == 0);
    if (choice < 13) return conversion();
    if (choice < 18) return access();
    if (choice < 19) return call();
    if (choice < 20) return observe();
    return choice < 23 ? conditional(depth + 1) : loop(depth + 1);
  }

  /// Sets a predicate that differs between threads.
  Formula condition(const std::string& predicate) {
    const std::string value = variable(false);
    const uint32_t bit = 1U << below(5);
    text += format("xor.b32 {0}, {1}, %r0; and.b32 {0}, {0}, {2}; setp.ne.u32 {3}, {0}, 0;\n", fresh('n'),
                   value, bit, predicate);
    return [=](Thread& t) { return (t[value] ^ t["%r0"]) & bit; };
  }

  /// Writes a new register or, perhaps under a guard, an old one. `pattern` has {0} for it.
  Action define(bool wide, const std::string& pattern, const Formula& formula) {
    std::vector<std::string>& pool = visible_[wide];
    const bool is_new = pool.size() < 2 || below(3) > 0;
    const std::string result =
        is_new ? pool.emplace_back(fresh(wide ? 'w' : 'n')) : pool[1 + below(pool.size() - 1)];
    Formula guard = [](Thread& /*t*/) { return 1; };
    if (!is_new && below(3) == 0) {
      const std::string predicate = fresh('q');
      guard = condition(predicate);
      text += format("not.pred {0}, {1}; @!{0} ", fresh('q'), predicate);
    }
    text += format(fmt::runtime(pattern), result) + ";\n";
    return [=](Thread& t) {
      if (guard(t) != 0) t.values[result] = wide ? formula(t) : static_cast<uint32_t>(formula(t));
    };
  }

  Action arithmetic(bool wide) {
    const std::string a = operand(wide);
    const std::string b = operand(wide);
    const uint32_t shift = below(wide ? 40 : 32);
    const auto pattern = [&](const char* opcode, const std::string& rest) {
      return format("{}{} {{0}}, {}{}", opcode, wide ? 64 : 32, a, rest);
    };
    switch (below(8)) {
      case 0:
      case 1:
        return define(wide, pattern("mov.b", ""), [=](Thread& t) { return t[a]; });
      case 2:
        return define(wide, pattern("sub.s", ", " + b), [=](Thread& t) { return t[a] - t[b]; });
      case 3:
        return define(wide, pattern("mul.lo.s", ", " + b), [=](Thread& t) { return t[a] * t[b]; });
      case 4:
        return define(wide, pattern("shl.b", format(", {}", shift)),
                      [=](Thread& t) { return t[a] << shift; });
      case 5:
        return define(wide, pattern("shr.u", format(", {}", shift)),
                      [=](Thread& t) { return t[a] >> shift; });
      default:
        return define(wide, pattern("add.s", ", " + b), [=](Thread& t) { return t[a] + t[b]; });
    }
  }

  Action conversion() {
    const std::string a = variable(false);
    const std::string b = operand(false);
    const std::string wide = variable(true);
    const auto extended = [](uint64_t bits) { return int64_t{static_cast<int32_t>(bits)}; };
    switch (below(4)) {
      case 0:
        return define(true, "cvt.s64.s32 {0}, " + a, [=](Thread& t) { return extended(t[a]); });
      case 1:
        return define(true, "cvt.u64.u32 {0}, " + a, [=](Thread& t) { return t[a]; });
      case 2:
        return define(true, "mul.wide.s32 {0}, " + a + ", " + b,
                      [=](Thread& t) { return extended(t[a]) * extended(t[b]); });
      default:
        return define(false, "cvt.u32.u64 {0}, " + wide, [=](Thread& t) { return t[wide]; });
    }
  }

  Action access() {
    const uint32_t space = below(kSpaces.size());
    const std::string index = operand(false);
    const std::string address = fresh('w');
    text += format(
        "and.b32 {0}, {1}, 1; cvt.u64.u32 {2}, {0}; shl.b64 {3}, {2}, 3; add.s64 {4}, {5}_base, {3};\n",
        fresh('n'), index, fresh('w'), fresh('w'), address, kSpaces[space]);
    std::string qualifier = format(".{}", kSpaces[space]);
    if (below(2) == 0) text += format("cvta{0}.u64 {1}, {1};\n", std::exchange(qualifier, ""), address);
    const std::string moved = fresh('w');
    text += format("add.s64 {}, {}, 24;\n", moved, address);
    const auto cell = [=](Thread& t) -> uint64_t& { return t.cells[space][2 + t[index] % 2]; };
    if (below(3) > 0) {
      const bool wide = below(2) == 0;
      return define(wide, format("ld{}.u{} {{0}}, [{}+-8]", qualifier, wide ? 64 : 32, moved), cell);
    }
    const std::string value = operand(true);
    text += format("st{}.u64 [{}+-8], {};\n", qualifier, moved, value);
    return [=](Thread& t) { cell(t) = t[value]; };
  }

  Action call() {
    const std::string wide = operand(true);
    const std::string narrow = operand(false);
    text += format(
        "{{ .param .align 8 .b8 both[16]; .param .b64 result; st.param.b64 [both], {}; st.param.b32 "
        "[both+8], {};\n"
        "call (result), mix, (both);\n",
        wide, narrow);
    return define(true, "ld.param.b64 {0}, [result]; }}",
                  [=](Thread& t) { return t[wide] + (t[narrow] % 2 == 1 ? 0 : 3 * t[narrow]); });
  }

  Action observe() {
    const bool wide = below(2) == 0;
    const std::string value = variable(wide);
    text += format(
        "ld.global.u64 {0}, [global_base]; mul.lo.s64 {0}, {0}, 31; {1} {0}, {2}, 1, {0}; st.global.u64 "
        "[global_base], {0};\n",
        fresh('w'), wide ? "mad.lo.u64" : "mad.wide.u32", value);
    return [=](Thread& t) { t.cells[0][0] = 31 * t.cells[0][0] + t[value]; };
  }

  Action conditional(unsigned depth) {
    const std::string predicate = fresh('q');
    const uint32_t id = names_;
    const Formula holds = condition(predicate);
    text += format("@{0} bra then{1}; bra else{1}; then{1}:\n", predicate, id);
    const Action then_part = sequence(below(6), depth);
    const bool exits = below(6) == 0;
    text += format("{1} else{0}:\n", id, exits ? "ret;" : format("bra join{};", id));
    const Action else_part = sequence(below(2) * below(6), depth);
    text += format("join{}:\n", id);
    return [=](Thread& t) {
      if (holds(t) == 0) return else_part(t);
      then_part(t);
      t.exited |= exits;
    };
  }

  /// Runs one to four times, unless a thread breaks out in the middle.
  Action loop(unsigned depth) {
    const std::string counter = fresh('n');
    const uint32_t id = names_;
    const std::string trips = variable(false);
    text += format("and.b32 {}, {}, 3; loop{}:\n", counter, trips, id);
    const Action head = sequence(1 + below(5), depth);
    const std::string predicate = fresh('q');
    const Formula breaks = condition(predicate);
    text += format("@{} bra done{};\n", predicate, id);
    const Action tail = sequence(below(5), depth);
    text += format("setp.eq.u32 {0}, {1}, 0; sub.s32 {1}, {1}, 1; @!{0} bra loop{2}; done{2}:\n", fresh('q'),
                   counter, id);
    return [=](Thread& t) {
      for (uint64_t left = t[trips] % 4 + 1; left > 0 && !t.exited; --left) {
        head(t);
        if (t.exited || breaks(t) != 0) return;
        tail(t);
      }
    };
  }

  std::mt19937 random_;
  uint32_t names_ = 0;
  std::array<std::vector<std::string>, 2> visible_{
      {{"%r0"}, {}}};  ///< narrow and wide; the first of each is not rewritten
};

}  // namespace

RandomKernel::RandomKernel(uint32_t seed) {
  Generator generator(seed);
  const Action kernel = generator.kernel();
  text = module_text(generator.text, kCallee);
  for (uint64_t lane = 0; lane < kMaxLanes; ++lane) {
    Thread thread;
    thread.values["%r0"] = lane;
    kernel(thread);
    expected.insert(expected.end(), thread.cells[0].begin(), thread.cells[0].end());
  }
}

}  // namespace heddle::ptx::test
