// The whole simulated GPU, as a runtime sees it. This header needs no SystemC.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <array>
#include "model/cpu/host_access.h"
#include "model/inspect/host_counter.h"
#include "model/memory/allocation.h"
#include "model/system/config.h"
#include "model/system/launch.h"
#include "model/texture/texture.h"

namespace heddle::model {

class PlatformBridge;
class Twins;

/// A process may construct one Gpu, and use it from one thread at a time.
class Gpu {
 public:
  /// The config must have passed validation. Throws std::runtime_error if the host cannot run it.
  /// Any twins must outlive it.
  explicit Gpu(const Config& config, const TraceWindow& trace = {}, Twins* twins = nullptr);
  /// As a part of another SystemC platform, whose memory takes DRAM's place. Only a thread of that platform
  /// may let time pass. There are no copies, functional launches, textures or CPU.
  Gpu(const Config& config, PlatformBridge& platform);
  ~Gpu();

  /// Before a launch on such a platform: takes account of the time that has passed there.
  void catch_up();

  /// Core cycles since construction: kernels, launch latency, copies and the CPU's accesses.
  uint64_t elapsed_cycles() const;
  const HostCounters& host_counters() const;

  /// Zeroed memory, aligned to a page, which the host can address too if it is kHostVisible; null if it does
  /// not fit. `bytes` is not zero. The pointer holds until the allocation is freed.
  const Allocation* allocate(uint64_t bytes, Allocation::Kind kind, std::string label);
  /// Lets kernels use the host's own memory, until it is freed; null if some of it is in an allocation.
  const Allocation* borrow(Address begin, uint64_t bytes, std::string label);
  /// Returns false unless a live allocation starts there.
  bool free(Address begin);
  /// The live allocation that holds an address, or null.
  const Allocation* find(Address address) const;
  /// The first allocation that ends after an address, or null.
  const Allocation* first_from(Address address) const;
  uint64_t free_bytes() const;
  TextureTable& textures();

  /// Copies act at once, on current data, which running kernels see at the point of coherence. Each range
  /// lies within one allocation.
  void copy_to_device(Address destination, std::span<const std::byte> source);
  void copy_to_host(std::span<std::byte> destination, Address source);
  void copy_on_device(Address destination, Address source, uint64_t bytes);
  /// `bytes` is a multiple of the pattern's size.
  void fill(Address destination, std::span<const std::byte> pattern, uint64_t bytes);
  static constexpr std::array<std::byte, 1> kZeros{};
  /// How long the copies and fills since the last call take. It is for the caller to let that time pass.
  uint64_t take_copy_cycles();
  /// Those take no time instead, and are not counted.
  void forget_copies();

  /// All launches end, one of them as kLimit, once any have been active for this many more cycles. A
  /// functional one counts a cycle for a warp instruction on each scheduler of the machine, which no timed
  /// run could beat.
  void limit_cycles(uint64_t cycles);

  /// The launch runs beside those that are under way. Throws std::runtime_error if its code or local memory
  /// does not fit, or if a twin cannot run it.
  void start(Launch launch);

  /// Under cpu.tracing: gives the CPU work, which it does during advance(), and is through with before it
  /// gets more. Meanwhile kernels see only those of the host's writes that it does, unless `wrote_more`.
  void start_cpu(std::span<const HostAccess> accesses, bool wrote_more);
  bool cpu_is_busy() const;
  /// What the last atomic of that work found, if it was done.
  std::optional<uint64_t> cpu_result() const;

  enum class Host : uint8_t {
    kBlocked,  ///< it only waits, so a spin that the device cannot end is a deadlock
    kRunning,  ///< it may yet write to memory
  };

  static constexpr uint64_t kNoAlarm = UINT64_MAX;

  /// Runs the started launches for at most `cycles` (functional: a like amount of work). It returns as soon
  /// as some have ended, with their results, or when elapsed_cycles() reaches `alarm`, at which the caller
  /// may write to memory. Time passes only for a timed launch or an alarm; with no launch, it goes straight
  /// to the alarm. A busy CPU sets alarms of its own.
  ///
  /// Host-visible memory is current before and after. No result depends on how the run is cut into calls. A
  /// failure ends all launches; start nothing more.
  std::vector<LaunchResult> advance(uint64_t cycles, Host host, uint64_t alarm = kNoAlarm);

  /// Of the oldest launch that is under way.
  LaunchProgress progress() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace heddle::model
