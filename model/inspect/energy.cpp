#include "model/inspect/energy.h"

#include <cmath>

#include "model/memory/line.h"

namespace heddle::model {
namespace {

constexpr double kPico = 1e-12;
constexpr double kMega = 1e6;
constexpr double kMebibyte = 1 << 20;

// The sizes at which the config states an array's energy.
constexpr double kReferenceBytes = 32 << 10;
constexpr double kReferenceRegisters = 64 << 10;

class Meter {
 public:
  Meter(const Metrics& metrics, const Config& config)
      : metrics_(metrics), config_(config), cost_(config.energy) {}

  double joules(EnergyComponent component) const {
    const double on_chip = cost_.dynamic_scale * kPico;
    switch (component) {
      case EnergyComponent::kInstructions:
        return instructions_pj() * on_chip;
      case EnergyComponent::kRegisterFile:
        return register_file_pj() * on_chip;
      case EnergyComponent::kArithmetic:
        return arithmetic_pj() * on_chip;
      case EnergyComponent::kScratchpad:
        return scratchpad_pj() * on_chip;
      case EnergyComponent::kL1:
        return (l1_pj() + constant_cache_pj() + texture_pj()) * on_chip;
      case EnergyComponent::kInterconnect:
        return interconnect_pj() * on_chip;
      case EnergyComponent::kL2:
        return l2_pj() * on_chip;
      case EnergyComponent::kDram:
        return dram_pj() * kPico;
      case EnergyComponent::kStatic:
        return static_watts() * seconds();
      case EnergyComponent::kBoard:
        return cost_.board_watts * seconds();
    }
    return 0;
  }

 private:
  double count(auto... counters) const { return static_cast<double>((metrics_.counters[counters] + ...)); }
  double dram_bytes() const { return count(Counter::kDramReadBytes, Counter::kDramWriteBytes); }
  double seconds() const {
    return static_cast<double>(metrics_.sm_cycles) / config_.gpu.sm_count / (config_.gpu.clock_mhz * kMega);
  }

  /// What an access costs beside one to an array of the reference size. An absent array costs nothing.
  double growth(double size, double reference = kReferenceBytes) const {
    return size > 0 ? std::pow(size / reference, cost_.array_exponent) : 0;
  }
  /// An L1 that shares the scratchpad is one array with it.
  double sm_array_bytes(uint32_t own) const {
    return config_.l1.shares_scratchpad && own > 0 ? config_.l1.bytes + config_.scratchpad.bytes : own;
  }

  double instructions_pj() const {
    const double fetch = config_.sm.instruction_bytes * cost_.instruction_cache_pj_per_byte *
                         growth(config_.instruction_cache.bytes);
    return static_cast<double>(metrics_.warp_instructions) * (fetch + cost_.issue_pj);
  }

  double register_file_pj() const {
    return count(Counter::kRegisterReads, Counter::kRegisterWrites) * cost_.register_pj *
           growth(config_.sm.registers, kReferenceRegisters);
  }

  double arithmetic_pj() const {
    double sum = 0;
    for (size_t i = 0; i < ptx::kOpClassCount; ++i)
      sum += count(operations_of(static_cast<ptx::OpClass>(i))) * cost_.operation_pj[i];
    return sum;
  }

  double scratchpad_pj() const {
    const double bytes = count(Counter::kScratchpadPasses) * config_.scratchpad.banks * kWordBytes;
    return bytes * cost_.scratchpad_pj_per_byte * growth(sm_array_bytes(config_.scratchpad.bytes));
  }

  double l1_pj() const {
    const double lines = count(Counter::kLoadTransactions, Counter::kStoreTransactions,
                               Counter::kAtomicTransactions, Counter::kTextureTransactions);
    return lines * config_.memory.line_bytes * cost_.l1_pj_per_byte *
           growth(sm_array_bytes(config_.l1.bytes));
  }

  double constant_cache_pj() const {
    return count(Counter::kConstantAccesses) * kWordBytes * cost_.constant_cache_pj_per_byte *
           growth(config_.constant_cache.bytes);
  }

  double texture_pj() const {
    return count(Counter::kTextureInstructions) * config_.sm.warp_width * cost_.texture_pj;
  }

  double interconnect_pj() const {
    return count(Counter::kRequestFlits, Counter::kReplyFlits, Counter::kFlitHops) *
           config_.interconnect.flit_bytes * cost_.interconnect_pj_per_byte;
  }

  /// What the level below moves is a fill or a write-back, so it passes through the array too. A last-level
  /// cache counts as a further array of the L2's kind.
  double l2_pj() const {
    const auto array_pj = [&](double bytes, double size) {
      return bytes * cost_.l2_pj_per_byte * growth(size / config_.l2.slices);
    };
    const double llc_bytes = count(Counter::kLlcHits, Counter::kLlcMisses) * config_.memory.line_bytes;
    const double below = config_.llc.bytes > 0 ? llc_bytes : dram_bytes();
    return array_pj(count(Counter::kL2Sectors) * config_.memory.sector_bytes + below, config_.l2.bytes) +
           array_pj(llc_bytes + dram_bytes(), config_.llc.bytes);
  }

  double dram_pj() const {
    return dram_bytes() * cost_.dram_pj_per_byte +
           count(Counter::kDramActivates) * config_.dram.row_bytes * cost_.activate_pj_per_byte;
  }

  double static_watts() const {
    const double sm_bytes = config_.sm.registers * kWordBytes + config_.scratchpad.bytes + config_.l1.bytes +
                            config_.instruction_cache.bytes + config_.constant_cache.bytes;
    const double sram_bytes = config_.gpu.sm_count * sm_bytes + config_.l2.bytes + config_.llc.bytes;
    return config_.gpu.sm_count * cost_.sm_watts + sram_bytes / kMebibyte * cost_.sram_watts_per_mib;
  }

  const Metrics& metrics_;
  const Config& config_;
  const EnergyConfig& cost_;
};

}  // namespace

Energy& Energy::operator+=(const Energy& other) {
  joules += other.joules;
  for (size_t i = 0; i < kEnergyComponentCount; ++i) by_component[i] += other.by_component[i];
  return *this;
}

Energy energy_of(const Metrics& metrics, const Config& config) {
  const Meter meter(metrics, config);
  Energy energy;
  for (size_t i = 0; i < kEnergyComponentCount; ++i) {
    energy.by_component[i] = meter.joules(static_cast<EnergyComponent>(i));
    energy.joules += energy.by_component[i];
  }
  return energy;
}

}  // namespace heddle::model
