#include "model/memory/address_space.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include "model/system/arena.h"
#include "model/system/arithmetic.h"

namespace heddle::model {
namespace {

// Far from where Linux and the sanitizers put anything.
constexpr Address kFirstAddress = 0x2000'0000'0000;
constexpr Address kAddressLimit = 0x3000'0000'0000;  // of those that the host cannot use

constexpr uint64_t kPageBytes = uint64_t{64}
                                << 10;  // no host has larger ones; also the gap between allocations
constexpr uint64_t kMappingStep = uint64_t{64} << 20;
constexpr size_t kFreedRemembered = 4096;

/// Whether an address is in the device's range or in that of its contents.
bool is_ours(Address address) { return address - kFirstAddress < 2 * (kAddressLimit - kFirstAddress); }

uint64_t distance(Address address, const Allocation& allocation) {
  if (address < allocation.begin) return allocation.begin - address;
  return address < allocation.end() ? 0 : address - allocation.end() + 1;
}

}  // namespace

AddressSpace::AddressSpace(uint64_t physical_bytes)
    : frames_(physical_bytes),
      next_lent_frame_(round_up(physical_bytes, kFrameBytes)),
      next_address_(kFirstAddress + kPageBytes),
      mapped_end_(kFirstAddress) {
  static_assert(kFirstAddress == kDeviceRange * kMappedBit);
}

AddressSpace::~AddressSpace() {
  if (mapped_end_ > kFirstAddress) munmap(at(kFirstAddress), mapped_end_ - kFirstAddress);
}

bool AddressSpace::map_up_to(Address end) {
  if (end <= mapped_end_) return true;
  if (end > kAddressLimit) return false;
  const uint64_t bytes = round_up(end - mapped_end_, kMappingStep);
  void* const place = mmap(at(mapped_end_), bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (place != at(mapped_end_)) return false;
  mapped_end_ += bytes;
  return true;
}

const Allocation* AddressSpace::allocate(uint64_t bytes, Allocation::Kind kind, std::string label) {
  if (bytes > free_bytes()) return nullptr;
  const Address next = next_address_ + round_up(bytes, kPageBytes) + kPageBytes;
  if (!map_up_to(next)) return nullptr;
  const std::optional<uint64_t> physical = frames_.allocate(round_up(bytes, kFrameBytes));
  if (!physical) return nullptr;

  const Address begin = next_address_ | (kind == Allocation::Kind::kHostVisible ? kMappedBit : 0);
  prefer_huge_pages(at(next_address_), bytes);
  next_address_ = next;
  return add({begin, bytes, *physical, kind, std::move(label)});
}

const Allocation* AddressSpace::borrow(Address begin, uint64_t bytes, std::string label) {
  const Allocation* next = first_from(begin);
  if ((next != nullptr && next->begin < begin + bytes) || is_ours(begin)) return nullptr;
  const uint64_t physical = next_lent_frame_ + begin % kFrameBytes;
  next_lent_frame_ = round_up(physical + bytes, kFrameBytes);
  return add({begin, bytes, physical, Allocation::Kind::kHostVisible, std::move(label)});
}

const Allocation* AddressSpace::add(Allocation added) {
  const auto position = position_of(added.begin);
  const Allocation* allocation =
      live_.insert(position, std::make_unique<Allocation>(std::move(added)))->get();
  const uint64_t physical = allocation->physical;
  by_physical_.add(
      {physical - physical % kFrameBytes, round_up(physical + allocation->bytes, kFrameBytes), allocation});
  if (allocation->kind != Allocation::Kind::kInternal)
    by_address_.add({allocation->begin, allocation->end(), allocation});
  if (allocation->kind == Allocation::Kind::kHostVisible) host_visible_.push_back(allocation);
  return allocation;
}

std::vector<std::unique_ptr<Allocation>>::iterator AddressSpace::position_of(Address begin) {
  return std::ranges::lower_bound(live_, at(begin), {}, [](const auto& live) { return at(live->begin); });
}

void AddressSpace::free(const Allocation& allocation) {
  if (is_ours(allocation.begin)) {
    madvise(at(allocation.begin), round_up(allocation.bytes, kPageBytes), MADV_DONTNEED);
    frames_.release(allocation.physical, round_up(allocation.bytes, kFrameBytes));
  }
  by_physical_.remove(allocation.physical - allocation.physical % kFrameBytes);
  std::erase(host_visible_, &allocation);
  if (allocation.kind != Allocation::Kind::kInternal) {
    by_address_.remove(allocation.begin);
    if (freed_.size() == kFreedRemembered) freed_.pop_front();
    freed_.push_back(allocation);
  }
  live_.erase(position_of(allocation.begin));
}

std::byte* AddressSpace::at_physical(uint64_t physical) const {
  const Allocation* allocation = find_physical(physical);
  return allocation != nullptr ? at(allocation->begin + (physical - allocation->physical)) : nullptr;
}

std::string AddressSpace::describe(Address address, unsigned bytes) const {
  if (address < kPageBytes) return "a null pointer, or close to one";

  const Allocation* nearest = nullptr;
  const auto consider = [&](const Allocation& candidate) {
    if (candidate.kind == Allocation::Kind::kInternal) return;
    if (nearest == nullptr || distance(address, candidate) < distance(address, *nearest))
      nearest = &candidate;
  };
  for (const auto& allocation : live_) consider(*allocation);
  for (const Allocation& allocation : freed_) consider(allocation);
  const bool touches_one = nearest != nullptr && distance(address, *nearest) <= bytes;
  if (!touches_one && (address < kFirstAddress / 2 || address >= kAddressLimit + kMappedBit))
    return "in no allocation: is it a host pointer?";
  if (nearest == nullptr) return "in no allocation: there are none";

  const std::string name =
      fmt::format("{} ({} bytes at {:#x}{})", nearest->label, nearest->bytes, nearest->begin,
                  find(nearest->begin) == nearest ? "" : ", already freed");
  if (address < nearest->begin)
    return fmt::format("{} bytes before the start of {}", nearest->begin - address, name);
  if (address >= nearest->end())
    return fmt::format("{} bytes past the end of {}", address - nearest->end(), name);
  const char* const overhang = address + bytes > nearest->end() ? "reaching over the end, " : "";
  return fmt::format("{}at offset {} of {}", overhang, address - nearest->begin, name);
}

}  // namespace heddle::model
