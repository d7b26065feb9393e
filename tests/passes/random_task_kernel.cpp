#include "tests/passes/random_task_kernel.h"

#include <fmt/core.h>

#include <array>
#include <random>
#include <vector>

#include "tests/passes/bench.h"

namespace heddle::test {
namespace {

constexpr uint32_t kCountBytes = 4 * 8192;
constexpr uint32_t kReadBytes = 4 * 16384;
constexpr const char* kMark = R"(.pragma "heddle_collect";)";

/// What a statement can use.
struct Place {
  std::vector<std::string> values;
  std::vector<std::string> variables{};  ///< those that it may change
  std::string skip{};                    ///< a label that it may jump to
  unsigned depth = 0;
};

class Generator {
 public:
  explicit Generator(std::mt19937& random) : random_(random) {}

  std::string body(bool strides) {
    add(".reg .b16 %h<1000>; mov.u32 %r5, %r0;");
    if (strides) add("mov.u32 %r6, %nctaid.y; mul.lo.u32 %r6, %r6, %s6; mul.lo.u32 %r6, %r6, %r3; ELEMENT:");
    add("setp.ge.u32 %p0, %r5, %r4; @%p0 bra DONE;");
    add("mad.wide.u32 %a3, %r5, 4, %a0; ld.global.nc.u32 %r7, [%a3+{}];", kReadBytes);
    Place place{{"%r1", "%r2", "%r4", "%r5", "%r7", "%r7"}, {}, "NEXT"};
    statements(place, 3);
    branch(place, true);
    statements(place, 2);
    add("NEXT:");
    if (strides) add("add.u32 %r5, %r5, %r6; bra ELEMENT;");
    add("DONE:");
    return text_;
  }

 private:
  template <typename... Parts>
  void add(fmt::format_string<Parts...> format, Parts&&... parts) {
    text_ += fmt::format(format, std::forward<Parts>(parts)...) + '\n';
  }

  uint32_t pick(size_t count) { return random_() % count; }
  std::string fresh(const char* kind = "%r") { return kind + std::to_string(10 + next_++); }
  std::string any(const Place& place) { return place.values[pick(place.values.size())]; }

  /// As 32 bits, whatever its type.
  std::string number(const Place& place) {
    std::string value = any(place);
    if (value.starts_with("%r")) return value;
    std::string result = fresh();
    if (value.starts_with("%p")) add("selp.b32 {}, 5, 9, {};", result, value);
    if (value.starts_with("%h")) add("cvt.u32.u16 {}, {};", result, value);
    if (value.starts_with("%a"))
      add("{{ .reg .b32 l, h; mov.b64 {{l, h}}, {}; add.u32 {}, l, h; }}", value, result);
    return result;
  }

  /// From 0 to `mask`, and unlike in neighbouring lanes.
  std::string draw(const Place& place, uint32_t mask) {
    std::string result = fresh();
    add("mad.lo.u32 {0}, %r7, {1}, {2}; shr.u32 {0}, {0}, {3}; and.b32 {0}, {0}, {4};", result,
        1 + 2 * pick(99), number(place), 2 + pick(9), mask);
    return result;
  }

  std::string condition(const Place& place) {
    std::string result = fresh("%p");
    add("setp.lt.u32 {}, {}, {};", result, draw(place, 7), pick(9));
    return result;
  }

  void define(Place& place) {
    const std::string a = number(place), b = number(place);
    const std::string& result =
        place.values.emplace_back(fresh(std::array{"%r", "%r", "%r", "%a", "%p", "%h"}.at(pick(6))));
    if (result.starts_with("%a")) return add("mul.wide.u32 {}, {}, 0x7654321;", result, a);
    if (result.starts_with("%p")) return add("setp.lt.u32 {}, {}, {};", result, a, b);
    if (result.starts_with("%h")) return add("cvt.u16.u32 {}, {};", result, a);
    const uint32_t kind = pick(5);
    if (kind == 0) return add("mov.u32 {}, {};", result, pick(2) == 0 ? "%tid.x" : "%ctaid.x");
    if (kind == 1) return add("ld.global.nc.u32 {}, [%a3+{}];", result, kReadBytes + 4 * pick(9));
    add("mad.lo.u32 {}, {}, {}, {};", result, a, 3 + pick(9), b);
    if (kind == 2) place.variables.push_back(result);
  }

  /// A loop makes it long enough for `auto`.
  void record(const Place& place) {
    const std::string hash = fresh(), turn = fresh(), more = fresh("%p"), a = number(place),
                      b = number(place);
    add("mad.lo.u32 {0}, {1}, 31, {2}; mov.u32 {3}, 0; TURN{4}: mad.lo.u32 {0}, {0}, {0}, {1}; xor.b32 {0}, "
        "{0}, {2};"
        "add.u32 {3}, {3}, 1; setp.lt.u32 {5}, {3}, 2; @{5} bra TURN{4};",
        hash, a, b, turn, next_, more);
    add("red.global.add.u32 [%a3], {}; red.global.add.u32 [%a3+{}], 1;", hash, kCountBytes);
  }

  void statements(Place& place, unsigned most) {
    for (unsigned count = pick(most + 1); count > 0; --count) {
      const uint32_t kind = pick(place.depth < 3 && next_ < 500 ? 10 : 6);
      if (kind < 3) define(place);
      if (kind == 3) record(place);
      if (kind == 4 && !place.variables.empty())
        add("mad.lo.u32 {0}, {0}, 3, {1};", place.variables[pick(place.variables.size())], number(place));
      if (kind == 5 && pick(2) == 0) add("@{} bra {};", condition(place), place.skip);
      if (kind == 6 || kind == 7) branch(place, pick(3) > 0);
      if (kind > 7) loop(place, pick(2) == 0);
    }
  }

  void side(Place place, bool is_marked) {
    const std::string end = fresh("END");
    ++place.depth;
    if (is_marked) {
      add(".loc 1 {} 0 {}", next_, kMark);
      place.variables.clear();
      place.skip = end;
    }
    statements(place, 3);
    record(place);
    add("{}:", end);
  }

  void branch(const Place& place, bool is_marked) {
    const std::string otherwise = fresh("ELSE");
    add("@!{} bra {};", condition(place), otherwise);
    side(place, is_marked);
    add("bra {0}END; {0}:", otherwise);
    if (pick(3) == 0) side(place, pick(2) == 0);
    add("{}END:", otherwise);
  }

  void loop(Place place, bool is_marked) {
    const std::string top = fresh("LOOP"), left = draw(place, 3), carried = draw(place, 255),
                      more = fresh("%p");
    if (is_marked) place.variables.clear();
    place.variables.push_back(carried);
    place.values.insert(place.values.end(), {left, carried});
    place.skip = top + (pick(2) == 0 ? "END" : "NEXT");
    ++place.depth;
    add("{}: .loc 1 {} 0 {}", top, next_, is_marked ? kMark : "");
    record(place);
    statements(place, 2);
    add("{0}NEXT: setp.gt.u32 {1}, {2}, 0; sub.u32 {2}, {2}, 1; @{1} bra {0}; {0}END:", top, more, left);
  }

  std::mt19937& random_;
  std::string text_;
  unsigned next_ = 0;
};

}  // namespace

RandomTaskKernel::RandomTaskKernel(uint32_t seed) {
  std::mt19937 random(seed);
  constexpr auto kBlocks = std::to_array<ptx::Dim3>({{32}, {64}, {16, 6}, {50}, {7, 5}, {3}});
  constexpr auto kGrids = std::to_array<ptx::Dim3>({{24}, {19}, {6, 5}, {33}});
  const bool strides = random() % 2 == 0;
  shape.block = kBlocks.at(random() % kBlocks.size());
  shape.grid =
      strides ? ptx::Dim3{static_cast<uint32_t>(1 + random() % 4)} : kGrids.at(random() % kGrids.size());
  const uint32_t threads = shape.block.count() * shape.grid.count();
  n = (strides ? 9 * threads : threads) - random() % threads / 2;
  module = module_of(Generator(random).body(strides));
}

}  // namespace heddle::test
