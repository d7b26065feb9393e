// Energy: counted events times what each costs, plus static power over time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "model/inspect/profile.h"
#include "model/system/config.h"

namespace heddle::model {

enum class EnergyComponent : uint8_t {
  kInstructions,
  kRegisterFile,
  kArithmetic,
  kScratchpad,
  kL1,
  kInterconnect,
  kL2,
  kDram,
  kStatic,
  kBoard,
};

struct EnergyComponentInfo {
  std::string_view key;
  std::string_view meaning;
};

/// Indexed by EnergyComponent.
inline constexpr auto kEnergyComponents = std::to_array<EnergyComponentInfo>({
    {"instructions", "Fetching, decoding and issuing warp instructions."},
    {"register_file", "Reading operands and writing results."},
    {"arithmetic", "The lanes' operations, on all pipes."},
    {"scratchpad", "Passes through the banks of shared memory."},
    {"l1", "Accesses to the L1 and the constant cache, and texture filtering."},
    {"interconnect", "Flits between the SMs and the L2."},
    {"l2", "Sectors that the L2 and the last-level cache read or write, for the SMs or for DRAM."},
    {"dram", "DRAM's bursts, and the rows that it opens."},
    {"static", "What the SMs and all SRAM draw while a kernel is active, busy or not."},
    {"board", "What the rest of the board draws while a kernel is active."},
});
inline constexpr size_t kEnergyComponentCount = kEnergyComponents.size();
static_assert(kEnergyComponentCount == static_cast<size_t>(EnergyComponent::kBoard) + 1);

struct Energy {
  double joules = 0;
  std::array<double, kEnergyComponentCount> by_component{};  ///< joules, indexed by EnergyComponent

  double operator[](EnergyComponent component) const { return by_component[static_cast<size_t>(component)]; }
  Energy& operator+=(const Energy& other);
  bool operator==(const Energy&) const = default;
};

/// Of timed launches. It is linear in the metrics, and takes time from sm_cycles, which launches that
/// overlap share out between them. So the energies of any launches add up.
Energy energy_of(const Metrics& metrics, const Config& config);

}  // namespace heddle::model
