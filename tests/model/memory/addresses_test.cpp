#include <gmock/gmock.h>

#include <random>
#include <set>

#include "model/memory/address_map.h"
#include "model/memory/address_space.h"
#include "model/memory/cache_array.h"

namespace heddle::model {
namespace {

using testing::HasSubstr;

TEST(RangeAllocator, NeitherOverlapsNorLeaks) {
  std::mt19937 random(3);
  RangeAllocator allocator(200);
  std::vector<bool> used(200);
  std::vector<std::pair<uint64_t, uint64_t>> held;
  const auto mark = [&](uint64_t begin, uint64_t size, bool value) {
    for (uint64_t at = begin; at < begin + size; ++at) {
      ASSERT_NE(used.at(at), value);
      used[at] = value;
    }
  };
  for (int step = 0; step < 5000 || !held.empty(); ++step) {
    const uint64_t size = 1 + random() % 30;
    if (const auto begin = step < 5000 && random() % 2 == 0 ? allocator.allocate(size) : std::nullopt) {
      mark(*begin, size, true);
      held.emplace_back(*begin, size);
    } else if (!held.empty()) {
      std::swap(held[random() % held.size()], held.back());
      mark(held.back().first, held.back().second, false);
      allocator.release(held.back().first, held.back().second);
      held.pop_back();
    }
  }
  EXPECT_EQ(allocator.room_for(200), 1);
}

TEST(AddressSpace, ReusesFramesButNeverAddresses) {
  AddressSpace memory(4096);
  const Allocation first = *memory.allocate(3000, Allocation::Kind::kDevice, "first");
  EXPECT_EQ(memory.allocate(3000, Allocation::Kind::kDevice, "too much"), nullptr);
  memory.free(*memory.find(first.begin));
  const Allocation second = *memory.allocate(3000, Allocation::Kind::kDevice, "second");
  EXPECT_EQ(second.physical, first.physical);
  EXPECT_EQ(memory.find(first.begin), nullptr);
  EXPECT_EQ(memory.at_physical(second.physical + 5), AddressSpace::at(second.begin + 5));

  EXPECT_THAT(memory.describe(first.begin + 8, 4),
              testing::ContainsRegex("offset 8 of first .*already freed"));
  EXPECT_THAT(memory.describe(second.end() + 4, 4), HasSubstr("4 bytes past the end of second"));
  EXPECT_THAT(memory.describe(second.begin - 8, 4), HasSubstr("8 bytes before the start of second"));
  EXPECT_THAT(memory.describe(16, 4), HasSubstr("null"));
  EXPECT_THAT(memory.describe(reinterpret_cast<Address>(&memory), 4), HasSubstr("host pointer"));
}

TEST(AddressMap, GivesEachLineAPlaceOfItsOwnAndSpreadsStrides) {
  const AddressMap map{Config{}};
  std::set<std::pair<uint32_t, uint64_t>> places;
  for (uint64_t line = 0; line < 2400; ++line) {
    places.emplace(map.slice(LineNumber{line}), map.index_in_slice(LineNumber{line}));
    EXPECT_LT(map.index_in_slice(LineNumber{line}), 2400 / 12);
  }
  EXPECT_EQ(places.size(), 2400);
  for (uint64_t stride = 2; stride <= 1024; stride *= 2) {
    std::set<uint32_t> slices;
    for (uint64_t step = 0; step < 128; ++step) slices.insert(map.slice(LineNumber{step * stride}));
    EXPECT_EQ(slices.size(), 12) << stride;
  }
}

TEST(CacheArray, LruSparesAUsedLineAndFifoDoesNot) {
  for (const std::string policy : {"lru", "fifo"}) {
    CacheArray array(256, 2, policy, MemoryConfig{});
    const std::array<std::byte, 128> data{};
    array.fill(LineNumber{1}, 0b0011, data.data());
    array.fill(LineNumber{2}, 0b1111, data.data());
    EXPECT_EQ(array.read(LineNumber{1}, 0b0100), nullptr);
    EXPECT_NE(array.read(LineNumber{1}, 0b0001), nullptr);
    array.fill(LineNumber{3}, 0b1111, data.data());
    EXPECT_EQ(array.read(LineNumber{1}, 0b0001) != nullptr, policy == "lru");
    EXPECT_EQ(array.read(LineNumber{2}, 0b0001) != nullptr, policy == "fifo");
  }
}

}  // namespace
}  // namespace heddle::model
