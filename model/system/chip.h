#pragma once

#include <cstdint>

#include "model/inspect/host_counter.h"
#include "model/inspect/profile.h"
#include "model/inspect/stall_log.h"
#include "model/memory/address_space.h"
#include "model/memory/denovo/owned_writes.h"
#include "model/memory/packet.h"
#include "model/system/config.h"
#include "model/system/timeline.h"

namespace heddle::model {

class PlatformBridge;
class Twins;

/// What all modules of one chip have in common.
struct Chip {
  const Config& config;
  AddressSpace& memory;
  Trace trace{TraceWindow{}};
  Twins* twins = nullptr;
  PlatformBridge* platform = nullptr;
  Timeline timeline{"timeline", config.simulator.skip_cycles, platform != nullptr};
  PacketPool packets{};
  OwnedWrites owned_writes{};
  Counters counters{};  ///< events that belong to no instruction, since the last launch took them
  HostCounters host_counters{};
  StallLog stall_log{config.gpu.sm_count};
  /// Set by whatever could end a spin, such as a write that changes a value.
  bool progressed = false;
};

}  // namespace heddle::model
