// What a program can ask the device to do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "runtime/device/error.h"
#include "runtime/device/kernel.h"

namespace heddle::runtime {

/// Stands for a piece of work; later work has a greater one. The default one is done from the start.
enum class Ticket : uint64_t {};
using Tickets = std::vector<Ticket>;

/// Takes no time. It may note when the device passed it.
struct Marker {
  std::shared_ptr<uint64_t> cycle;
};

/// Copies and fills. They take effect when a copy engine starts on them, which is then busy for their time.
struct Transfer {
  enum class Kind : uint8_t { kCopy, kCopyToHost, kFill };

  std::function<void()> perform;
  Kind kind = Kind::kCopy;
};

struct KernelLaunch {
  Variant* variant = nullptr;
  ptx::LaunchShape shape;
  std::vector<std::byte> arguments;
  std::vector<uint32_t> environment{};  ///< the values of %envreg3 and up
  uint32_t padding = 0;                 ///< as in model::Launch
  bool cooperative = false;             ///< all its blocks fit on the machine at once
  std::optional<int> priority{};        ///< in place of its stream's
};

/// Runs on a thread of ours, and must not use the device. It is called even after a fault, with the cause.
using HostFunction = std::function<void(std::optional<Cause>)>;

using Work = std::variant<Marker, Transfer, KernelLaunch, HostFunction>;

struct Stream;

/// Takes a stream's work in place of the device.
class WorkSink {
 public:
  virtual void take(const Stream& stream, Work work) = 0;

 protected:
  ~WorkSink() = default;
};

/// A stream's work runs in order.
struct Stream {
  enum class Kind : uint8_t {
    kLegacy,    ///< its work runs after all earlier work of blocking streams, and before all their later work
    kBlocking,  ///< ordered with the legacy stream
    kIndependent,
  };
  static constexpr int kLeastPriority = 0;
  static constexpr int kGreatestPriority = -5;

  static int nearest_priority(int wanted) { return std::clamp(wanted, kGreatestPriority, kLeastPriority); }

  uint32_t number = 0;
  Kind kind = Kind::kLegacy;
  int priority = kLeastPriority;
  Ticket newest{};
  WorkSink* sink = nullptr;
};

}  // namespace heddle::runtime
