#include <gtest/gtest.h>

#include <algorithm>

#include "tests/ptx/semantics/harness.h"

namespace heddle::ptx::testing {
namespace {

/// Splits the warp into tiles of a varying size, which each name themselves in source 1.
void name_tiles(Warp& warp) {
  const unsigned size = 2U << warp.lanes[0][1] % 5;
  for (unsigned lane = 0; lane < kMaxLanes; ++lane)
    warp.lanes[lane][1] = ((uint64_t{1} << size) - 1) << (lane / size * size);
}

/// The active members of a lane's tile whose first source passes a test.
LaneMask members_with(const Warp& warp, LaneMask members, const std::function<bool(uint64_t)>& test) {
  LaneMask found = 0;
  for (unsigned lane = 0; lane < warp.width; ++lane) {
    if (bit(warp.active & members, lane) && test(warp.lanes[lane][0])) found |= 1U << lane;
  }
  return found;
}

void check_vote(const std::string& mode, const std::function<uint64_t(LaneMask ayes, LaneMask noes)>& tally) {
  const auto among = [&](const Warp& warp, LaneMask members) {
    return tally(members_with(warp, members, std::identity()),
                 members_with(warp, members, std::logical_not()));
  };
  check_warp("vote" + mode, [&](const Warp& warp, unsigned) { return among(warp, ~0U); });
  check_warp(
      "vote.sync" + mode, [&](const Warp& warp, unsigned lane) { return among(warp, warp.lanes[lane][1]); },
      name_tiles);
}

TEST(Warp, VotesAmongActiveMembers) {
  check_warp("activemask.b32", [](const Warp& warp, unsigned) { return warp.active; });
  check_vote(".all.pred", [](LaneMask, LaneMask noes) { return noes == 0; });
  check_vote(".any.pred", [](LaneMask ayes, LaneMask) { return ayes != 0; });
  check_vote(".uni.pred", [](LaneMask ayes, LaneMask noes) { return ayes == 0 || noes == 0; });
  check_vote(".ballot.b32", [](LaneMask ayes, LaneMask) { return ayes; });
}

TEST(Warp, MatchesValues) {
  for (const IntegerType& type : integer_types("b", {32, 64})) {
    const auto few_values = [&](Warp& warp) {
      name_tiles(warp);
      for (Sources& lane : warp.lanes) lane[0] = uint64_t{lane[0] % 5 == 0} << (type.bits - 1);
    };
    const auto alike = [](const Warp& warp, unsigned lane, bool wanted) {
      const Sources& own = warp.lanes[lane];
      return members_with(warp, own[1], [&](uint64_t value) { return (value == own[0]) == wanted; });
    };
    check_warp(
        "match.any.sync" + type.name,
        [&](const Warp& warp, unsigned lane) { return alike(warp, lane, true); }, few_values);
    check_warp(
        "match.all.sync" + type.name,
        [&](const Warp& warp, unsigned lane) {
          return alike(warp, lane, false) == 0 ? Results(alike(warp, lane, true), true) : Results(0, false);
        },
        few_values);
  }
}

void check_reduction(const std::string& operation, const IntegerType& type, Exact identity,
                     const std::function<Exact(Exact, Exact)>& join) {
  const auto oracle = [&](const Warp& warp, unsigned lane) {
    Exact total = identity;
    for (unsigned other = 0; other < warp.width; ++other) {
      if (bit(warp.active & warp.lanes[lane][1], other))
        total = join(total, type.value(warp.lanes[other][0]));
    }
    return total;
  };
  check_warp("redux.sync" + operation + type.name, oracle, name_tiles);
}

TEST(Warp, Reduces) {
  for (const IntegerType& type : integer_types("us", {32})) {
    check_reduction(".add", type, 0, std::plus());
    check_reduction(".min", type, type.max(), [](Exact a, Exact b) { return std::min(a, b); });
    check_reduction(".max", type, type.min(), [](Exact a, Exact b) { return std::max(a, b); });
  }
  const IntegerType word{".b32", 32, false};
  check_reduction(".and", word, -1, std::bit_and());
  check_reduction(".or", word, 0, std::bit_or());
  check_reduction(".xor", word, 0, std::bit_xor());
}

/// A lane and its segment [first, end), as CUDA's intrinsics describe a shuffle.
struct Position {
  int lane, first, end;
};

/// `pick` gives the lane to read, or a negative number if it is out of range.
void check_shuffle(const std::string& mode, int (*pick)(Position at, int operand)) {
  for (const unsigned segment : {2U, 8U, 16U, 32U}) {
    const auto encode = [&](Warp& warp) {
      for (Sources& lane : warp.lanes) lane[2] = (32 - segment) << 8 | (mode == ".up" ? 0 : 31);
    };
    const auto oracle = [&](const Warp& warp, int lane) {
      const int size = static_cast<int>(std::min(segment, warp.width)), first = lane / size * size;
      const int picked = pick({lane, first, first + size}, static_cast<int>(warp.lanes[lane][1] % 32));
      const int source = picked >= 0 ? picked : lane;
      return Results(bit(warp.active, source) ? warp.lanes[source][0] : 0, picked >= 0);
    };
    check_warp("shfl" + mode + ".b32", oracle, encode);
    check_warp("shfl.sync" + mode + ".b32", oracle, encode);
  }
}

TEST(Warp, ShufflesWithinSegments) {
  check_shuffle(".up",
                [](Position at, int delta) { return at.lane - delta >= at.first ? at.lane - delta : -1; });
  check_shuffle(".down",
                [](Position at, int delta) { return at.lane + delta < at.end ? at.lane + delta : -1; });
  check_shuffle(".bfly",
                [](Position at, int flips) { return (at.lane ^ flips) < at.end ? at.lane ^ flips : -1; });
  check_shuffle(".idx", [](Position at, int index) { return at.first + index % (at.end - at.first); });
}

}  // namespace
}  // namespace heddle::ptx::testing
