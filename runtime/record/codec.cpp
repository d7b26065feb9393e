#include "runtime/record/codec.h"

#include <algorithm>
#include <concepts>
#include <stdexcept>
#include <tuple>
#include <type_traits>

#include "model/system/arithmetic.h"

namespace heddle::record {
namespace {

template <typename T, typename Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

template <typename T>
concept Number = std::integral<T> || std::is_enum_v<T>;

// Each structure's members, listed once for both directions.
auto members(Is<ptx::Dim3> auto& x) { return std::tie(x.x, x.y, x.z); }
auto members(Is<ptx::LaunchShape> auto& x) { return std::tie(x.grid, x.block, x.dynamic_shared_bytes); }
auto members(Is<ptx::SourceLine> auto& x) { return std::tie(x.file, x.line); }
auto members(Is<ptx::Origin> auto& x) { return std::tie(x.source, x.ptx); }
auto members(Is<ptx::PtxInstruction> auto& x) { return std::tie(x.source, x.text); }
auto members(Is<ptx::PassReport> auto& x) { return std::tie(x.name, x.applied, x.reason); }
auto members(Is<model::LaunchProgress> auto& x) {
  return std::tie(x.blocks_finished, x.cycles, x.warp_instructions);
}
auto members(Is<model::InstructionProfile> auto& x) {
  return std::tie(x.warp_instructions, x.thread_instructions, x.stalls, x.counters);
}
auto members(Is<model::ResourceUse> auto& x) {
  return std::tie(x.running, x.temporal_waste, x.spatial_waste, x.lifetimes, x.finished_blocks, x.imbalance);
}
auto members(Is<model::Metrics> auto& x) {
  return std::tie(x.cycles, x.sm_cycles, x.warp_instructions, x.thread_instructions, x.stalls, x.warp_stalls,
                  x.counters, x.resource_use);
}
auto members(Is<model::StallSample> auto& x) { return std::tie(x.start_cycle, x.cycles, x.stalls); }
auto members(Is<model::WarpStay> auto& x) {
  return std::tie(x.slot, x.block, x.start_cycle, x.exit_cycle, x.release_cycle);
}
auto members(Is<model::SlotHistory> auto& x) { return std::tie(x.sm, x.until_cycle, x.stays); }
auto members(Is<model::TraceWindow> auto& x) { return std::tie(x.begin, x.end, x.from_first_launch); }
auto members(Is<model::TraceEvent> auto& x) {
  return std::tie(x.kind, x.label, x.unit, x.part, x.pc, x.count, x.place, x.begin, x.end);
}
auto members(Is<rtl::Setup> auto& x) { return std::tie(x.libraries, x.folder, x.records_stimulus); }
auto members(Is<SettingsRecord> auto& x) {
  return std::tie(x.config, x.functional, x.max_cycles, x.wants_progress, x.trace, x.rtl);
}
auto members(Is<JoinRecord> auto&) { return std::tie(); }
auto members(Is<KernelRecord> auto& x) {
  return std::tie(x.name, x.registers, x.shared_bytes, x.local_bytes, x.spill_bytes, x.passes, x.files,
                  x.origins, x.ptx, x.compiler);
}
auto members(Is<LaunchRecord> auto& x) {
  return std::tie(x.kernel, x.number, x.stream, x.functional, x.others_running, x.shape, x.blocks_per_sm,
                  x.warps_per_sm, x.limiter, x.peak_warps_per_sm, x.start_cycle, x.metrics, x.ops,
                  x.new_history, x.history, x.slots, x.trace);
}
auto members(Is<ProgressRecord> auto& x) { return std::tie(x.kernel, x.blocks, x.progress); }
auto members(Is<CheckpointRecord> auto& x) {
  return std::tie(x.elapsed_cycles, x.output_digest, x.host_counters);
}
auto members(Is<FailureRecord> auto& x) { return std::tie(x.status, x.diagnosis); }
auto members(Is<Entry> auto& x) { return std::tie(x.process, x.record); }
template <typename Pair>
auto members(Pair& x) -> decltype(std::tie(x.first, x.second)) {
  return std::tie(x.first, x.second);
}

template <typename T>
concept Structure = requires(T& value) { members(value); };

// Numbers go seven bits a byte, lowest first.
constexpr unsigned kDigitBits = 7;
constexpr uint8_t kMore = 1 << kDigitBits;

class Encoder {
 public:
  void put(Number auto value) {
    auto rest = static_cast<uint64_t>(value);
    for (; rest >= kMore; rest >>= kDigitBits) bytes_ += static_cast<char>(rest | kMore);
    bytes_ += static_cast<char>(rest);
  }
  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }
  template <typename T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  /// Most counts are zero, so a mask says which follow.
  template <typename Key, size_t Size>
  void put(const model::Tally<Key, Size>& tally) {
    for (size_t first = 0; first < Size; first += 64) {
      uint64_t present = 0;
      for (size_t i = first; i < std::min(first + 64, Size); ++i)
        present |= uint64_t{tally.values[i] != 0} << (i - first);
      put(present);
      for (const unsigned i : model::SetBits(present)) put(tally.values[first + i]);
    }
  }
  void put(const Record& record) {
    put(record.index());
    std::visit([this](const auto& typed) { this->put(typed); }, record);
  }
  void put(const Structure auto& value) {
    std::apply([&](const auto&... member) { (put(member), ...); }, members(value));
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <Number T>
  void get(T& value) {
    value = static_cast<T>(number());
  }
  void get(std::string& text) {
    text = rest_.substr(0, count());
    rest_.remove_prefix(text.size());
  }
  template <typename T>
  void get(std::vector<T>& items) {
    items.resize(count());
    for (T& item : items) get(item);
  }
  template <typename Key, size_t Size>
  void get(model::Tally<Key, Size>& tally) {
    for (size_t first = 0; first < Size; first += 64) {
      for (const unsigned i : model::SetBits(number())) {
        require(first + i < Size);
        get(tally.values[first + i]);
      }
    }
  }
  void get(Record& record) { get_alternative(record, number()); }
  void get(Structure auto& value) {
    std::apply([&](auto&... member) { (get(member), ...); }, members(value));
  }

  void finish() const { require(rest_.empty()); }

 private:
  static void require(bool condition) {
    if (!condition) throw std::runtime_error("the run's records are damaged");
  }

  uint64_t number() {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += kDigitBits) {
      require(!rest_.empty() && shift < 64);
      const auto byte = static_cast<uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= static_cast<uint64_t>(byte % kMore) << shift;
      if (byte < kMore) return value;
    }
  }

  /// Of things that take at least a byte each.
  size_t count() {
    const uint64_t value = number();
    require(value <= rest_.size());
    return value;
  }

  template <size_t Index = 0>
  void get_alternative(Record& record, uint64_t index) {
    if (index == Index) return get(record.emplace<Index>());
    if constexpr (Index + 1 < std::variant_size_v<Record>) return get_alternative<Index + 1>(record, index);
    require(false);
  }

  std::string_view rest_;
};

}  // namespace

std::string encode(const Entry& entry) {
  Encoder encoder;
  encoder.put(entry);
  return encoder.take();
}

Entry decode(std::string_view bytes) {
  Decoder decoder(bytes);
  Entry entry;
  decoder.get(entry);
  decoder.finish();
  return entry;
}

}  // namespace heddle::record
