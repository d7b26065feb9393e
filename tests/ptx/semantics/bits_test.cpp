// Moves, logic, shifts and bit fields, against oracles that work one bit at a time.
#include <gtest/gtest.h>

#include "tests/ptx/semantics/harness.h"

namespace heddle::ptx::testing {
namespace {

uint64_t from_each_bit(unsigned width, const std::function<bool(uint64_t position)>& bit_at) {
  uint64_t result = 0;
  for (unsigned position = 0; position < width; ++position) result |= uint64_t{bit_at(position)} << position;
  return result;
}

TEST(Movement, MovesAndSelects) {
  for (const std::string type : {".b16", ".s16", ".u32", ".s32", ".f32", ".b64", ".u64", ".f64"}) {
    check("mov" + type, [](const Sources& in) { return in[0]; });
    check("selp" + type, [](const Sources& in) { return in[2] != 0 ? in[0] : in[1]; });
    check("slct" + type + ".s32", [](const Sources& in) { return bit(in[2], 31) ? in[1] : in[0]; });
    check("slct" + type + ".f32", [](const Sources& in) { return f32(in[2]) >= 0 ? in[0] : in[1]; });
  }
  check_examples({{"slct.b32.f32", {1, 2, 0x8000'0001}, 2}, {"slct.ftz.b32.f32", {1, 2, 0x8000'0001}, 1}});
}

TEST(Movement, PacksLowPartFirst) {
  for (const auto& [whole, part] : {std::pair{16U, 8U}, {32, 8}, {32, 16}, {64, 16}, {64, 32}}) {
    const std::string types = ".b" + std::to_string(whole) + ".b" + std::to_string(part);
    check("pack" + types, [&](const Sources& in) {
      return from_each_bit(whole, [&](uint64_t i) { return bit(in[i / part], i % part); });
    });
    check("unpack" + types, [&](const Sources& in) {
      const __uint128_t value = in[0];
      return Results(value, value >> part, value >> 2 * part, value >> 3 * part);
    });
  }
}

TEST(Movement, TellsAddressSpacesApart) {
  check_examples({{"isspacep.shared", {kSharedWindow}, 1},
                  {"isspacep.shared", {kSharedWindow - 1}, 0},
                  {"isspacep.shared", {kLocalWindow}, 0},
                  {"isspacep.local", {kLocalWindow + kWindowBytes - 1}, 1},
                  {"isspacep.global", {kLocalWindow + kWindowBytes}, 1},
                  {"isspacep.global", {kLocalWindow}, 0},
                  {"isspacep.global", {kSharedWindow + 8}, 0}});
}

TEST(Logic, CombinesRegistersAndPredicates) {
  for (const std::string type : {".pred", ".b16", ".b32", ".b64"}) {
    check("and" + type, [](const Sources& in) { return in[0] & in[1]; });
    check("or" + type, [](const Sources& in) { return in[0] | in[1]; });
    check("xor" + type, [](const Sources& in) { return in[0] ^ in[1]; });
    check("not" + type, [](const Sources& in) { return ~in[0]; });
    if (type != ".pred") check("cnot" + type, [](const Sources& in) { return in[0] == 0; });
  }
  check("mov.pred", [](const Sources& in) { return in[0]; });
  check("lop3.b32", [](const Sources& in) {
    return from_each_bit(
        32, [&](uint64_t i) { return bit(in[3], 4 * bit(in[0], i) + 2 * bit(in[1], i) + bit(in[2], i)); });
  });
  check_examples({{"lop3.b32", {0xf0, 0xcc, 0xaa, 0x1a}, 0x1a}});  // these sources spell out the table
}

TEST(Logic, ShiftsByAnyAmount) {
  for (const IntegerType& type : integer_types("bus", {16, 32, 64})) {
    check("shr" + type.name,
          [&](const Sources& in) { return type.value(in[0]) >> std::min<uint64_t>(in[1], 100); });
    if (type.name[1] == 'b')
      check("shl" + type.name, [](const Sources& in) { return in[1] < 64 ? in[0] << in[1] : 0; });
  }
  for (const std::string mode : {".clamp", ".wrap"}) {
    const auto amount = [&](const Sources& in) {
      return mode == ".wrap" ? in[2] & 31 : std::min<uint64_t>(in[2], 32);
    };
    check("shf.l" + mode + ".b32",
          [&](const Sources& in) { return in[1] << amount(in) | in[0] >> (32 - amount(in)); });
    check("shf.r" + mode + ".b32",
          [&](const Sources& in) { return in[1] << (32 - amount(in)) | in[0] >> amount(in); });
  }
}

/// The position of the highest bit that equals `wanted`, or -1.
int highest(uint64_t pattern, unsigned width, bool wanted) {
  int position = static_cast<int>(width) - 1;
  while (position >= 0 && bit(pattern, position) != wanted) --position;
  return position;
}

TEST(BitField, CountsAndFinds) {
  for (const IntegerType& type : integer_types("b", {32, 64})) {
    check("popc" + type.name, [](const Sources& in) {
      unsigned count = 0;
      for (unsigned i = 0; i < 64; ++i) count += bit(in[0], i);
      return count;
    });
    check("clz" + type.name,
          [&](const Sources& in) { return type.bits - 1 - highest(in[0], type.bits, true); });
    check("brev" + type.name, [&](const Sources& in) {
      return from_each_bit(type.bits, [&](uint64_t i) { return bit(in[0], type.bits - 1 - i); });
    });
  }
  for (const IntegerType& type : integer_types("us", {32, 64})) {
    const auto found = [&](const Sources& in) { return highest(in[0], type.bits, type.value(in[0]) >= 0); };
    check("bfind" + type.name, found);
    check("bfind.shiftamt" + type.name,
          [&](const Sources& in) { return found(in) < 0 ? UINT32_MAX : type.bits - 1 - found(in); });
  }
}

TEST(BitField, FindsTheNthOne) {
  check_examples({{"fns.b32", {0xaaaa'aaaa, 3, 1}, 3},
                  {"fns.b32", {0xaaaa'aaaa, 3, 0xffff'ffff}, 3},
                  {"fns.b32", {0xaaaa'aaaa, 2, 1}, 3},
                  {"fns.b32", {0xaaaa'aaaa, 2, 0xffff'ffff}, 1},
                  {"fns.b32", {0xaaaa'aaaa, 0, 16}, 31},
                  {"fns.b32", {0xaaaa'aaaa, 0, 17}, 0xffff'ffff},
                  {"fns.b32", {0xaaaa'aaaa, 31, 0x8000'0000}, 0xffff'ffff},
                  {"fns.b32", {0xaaaa'aaaa, 2, 0}, 0xffff'ffff},
                  {"fns.b32", {0xaaaa'aaaa, 5, 0}, 5}});
}

TEST(BitField, ExtractsAndInserts) {
  for (const IntegerType& type : integer_types("us", {32, 64})) {
    check("bfe" + type.name, [&](const Sources& in) {
      const uint64_t start = in[1] % 256, length = in[2] % 256, top = type.bits - 1;
      const bool fill = type.is_signed && length != 0 && bit(in[0], std::min(start + length - 1, top));
      return from_each_bit(type.bits, [&](uint64_t i) {
        return i < length && start + i <= top ? bit(in[0], start + i) : fill;
      });
    });
  }
  for (const IntegerType& type : integer_types("b", {32, 64})) {
    check("bfi" + type.name, [&](const Sources& in) {
      const uint64_t start = in[2] % 256, length = in[3] % 256;
      return from_each_bit(type.bits, [&](uint64_t i) {
        return i >= start && i < start + length ? bit(in[0], i - start) : bit(in[1], i);
      });
    });
  }
}

TEST(BitField, MasksAndExtends) {
  for (const std::string mode : {".clamp", ".wrap"}) {
    const auto count = [&](uint64_t operand) { return mode == ".wrap" ? operand % 32 : operand; };
    check("bmsk" + mode + ".b32", [&](const Sources& in) {
      return from_each_bit(32,
                           [&](uint64_t i) { return i >= count(in[0]) && i < count(in[0]) + count(in[1]); });
    });
    for (const IntegerType& type : integer_types("us", {32})) {
      check("szext" + mode + type.name, [&](const Sources& in) {
        const uint64_t length = count(in[1]);
        return from_each_bit(32, [&](uint64_t i) {
          return i < length ? bit(in[0], i) : type.is_signed && bit(in[0], length - 1);
        });
      });
    }
  }
  check_examples({{"bmsk.wrap.b32", {1, 2}, 6}, {"szext.wrap.u32", {0xffff'ffff, 0}, 0}});
}

/// `pick` gives the source byte for a result byte, from that and the two low bits of the selector.
void check_permute_mode(const std::string& mode, unsigned (*pick)(unsigned byte, unsigned selector)) {
  check("prmt.b32" + mode, [&](const Sources& in) {
    return from_each_bit(
        32, [&](uint64_t i) { return bit(in[1] << 32 | in[0], 8 * pick(i / 8, in[2] % 4) + i % 8); });
  });
}

TEST(BitField, PermutesBytes) {
  check("prmt.b32", [](const Sources& in) {
    return from_each_bit(32, [&](uint64_t i) {
      const uint64_t nibble = in[2] >> 4 * (i / 8);
      return bit(in[1] << 32 | in[0], 8 * (nibble % 8) + (bit(nibble, 3) ? 7 : i % 8));
    });
  });
  check_permute_mode(".f4e", [](unsigned byte, unsigned selector) { return selector + byte; });
  check_permute_mode(".b4e", [](unsigned byte, unsigned selector) { return (selector - byte) % 8; });
  check_permute_mode(".rc8", [](unsigned, unsigned selector) { return selector; });
  check_permute_mode(".ecl", [](unsigned byte, unsigned selector) { return std::max(byte, selector); });
  check_permute_mode(".ecr", [](unsigned byte, unsigned selector) { return std::min(byte, selector); });
  check_permute_mode(".rc16", [](unsigned byte, unsigned selector) { return 2 * (selector % 2) + byte % 2; });
  check_examples({{"prmt.b32", {0x3322'1100, 0xf766'5544, 0xf501}, 0xff55'0011}});
}

}  // namespace
}  // namespace heddle::ptx::testing
