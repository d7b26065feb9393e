// The whole simulated GPU, as a runtime sees it. This header needs no SystemC.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/memory/allocation.h"
#include "model/system/config.h"
#include "model/system/launch.h"

namespace heddle::model {

/// A process may construct one Gpu, and use it from one thread at a time. One launch runs at a time.
class Gpu {
 public:
  /// The config must have passed validation. Throws std::runtime_error if the host cannot run it.
  explicit Gpu(const Config& config);
  ~Gpu();

  /// Core cycles since construction: kernels, launch latency and copies.
  uint64_t elapsed_cycles() const;

  /// Zeroed memory, aligned to a page, which the host can address too if it is kHostVisible; null if it does
  /// not fit. `bytes` is not zero. The pointer holds until the allocation is freed.
  const Allocation* allocate(uint64_t bytes, Allocation::Kind kind, std::string label);
  /// Returns false unless a live allocation starts there.
  bool free(Address begin);
  /// The live allocation that holds an address, or null.
  const Allocation* find(Address address) const;
  uint64_t free_bytes() const;

  /// Copies take simulated time and always see current data. Each range lies within one allocation.
  void copy_to_device(Address destination, std::span<const std::byte> source);
  void copy_to_host(std::span<std::byte> destination, Address source);
  void copy_on_device(Address destination, Address source, uint64_t bytes);
  void fill(Address destination, std::byte value, uint64_t bytes);

  /// No other launch may be running. Throws std::runtime_error if its local memory does not fit.
  void start(Launch launch);

  enum class Host : uint8_t {
    kBlocked,  ///< it only waits, so a spin that the device cannot end is a deadlock
    kRunning,  ///< it may yet write to memory
  };

  /// Runs the started launch for at most `cycles` (functional: a like amount of work), and returns its
  /// result once it has ended. Host-visible memory is current before and after. The result does not
  /// depend on how the run is cut into calls. After any outcome but kCompleted, start nothing more.
  std::optional<LaunchResult> advance(uint64_t cycles, Host host);

  LaunchProgress progress() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace heddle::model
