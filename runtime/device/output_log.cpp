#include "runtime/device/output_log.h"

#include <algorithm>
#include <span>

#include "runtime/device/printf_record.h"

namespace heddle::runtime {
namespace {

constexpr uint64_t kMaxCapacity = uint64_t{1} << 30;

struct LogHeader {
  uint64_t bytes_asked : 36 = 0;
  uint64_t records : 28 = 0;
  uint64_t capacity = 0;
  uint32_t failing_threads = 0;  ///< that are writing an assertion's message
  uint32_t padding[3]{};
};
static_assert(sizeof(LogHeader) == 32);

/// Zero until its record is finished. Each record takes at least as many bytes as this, so the list has room.
struct Entry {
  uint32_t offset = 0;  ///< from the header's start
  uint32_t bytes = 0;
};

uint64_t usable(uint64_t capacity) {
  return std::min(capacity, kMaxCapacity) / sizeof(Entry) * sizeof(Entry);
}

void write_header(model::Gpu& gpu, model::Address address, uint64_t capacity) {
  const LogHeader header{.capacity = capacity};
  gpu.copy_to_device(address, std::as_bytes(std::span(&header, 1)));
}

}  // namespace

uint64_t OutputLog::bytes_for(uint64_t capacity) { return sizeof(LogHeader) + 2 * usable(capacity); }

OutputLog::OutputLog(model::Gpu& gpu, model::Address address, uint64_t capacity)
    : gpu_(gpu), address_(address), capacity_(usable(capacity)) {
  write_header(gpu, address, capacity_);
}

OutputLog::Harvest OutputLog::collect(bool kernels_run) {
  LogHeader header;
  gpu_.copy_to_host(std::as_writable_bytes(std::span(&header, 1)), address_);
  if (header.records == 0) return {};
  was_used_ = true;

  const model::Address list = address_ + sizeof(LogHeader) + capacity_;
  std::vector<Entry> entries(std::min<uint64_t>(header.records, capacity_ / sizeof(Entry)));
  gpu_.copy_to_host(std::as_writable_bytes(std::span(entries)), list);
  collected_.resize(entries.size());
  Harvest harvest;
  for (size_t i = 0; i < entries.size(); ++i) {
    const auto [offset, bytes] = entries[i];
    if (collected_[i] || offset == 0 || address_ + offset + bytes > list) continue;
    std::string record(bytes, '\0');
    gpu_.copy_to_host(std::as_writable_bytes(std::span(record)), address_ + offset);
    harvest.text += format_record(record);
    collected_[i] = true;
  }
  if (kernels_run) return harvest;

  if (header.bytes_asked > capacity_)
    harvest.lost_records = header.records - std::ranges::count(collected_, true);
  collected_.clear();
  gpu_.fill(list, model::Gpu::kZeros, entries.size() * sizeof(Entry));
  write_header(gpu_, address_, capacity_);
  return harvest;
}

}  // namespace heddle::runtime
