// heddle's GPU as a module of your own SystemC platform. It needs C++17; docs/platform.md is the manual.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>
#include <type_traits>
#include <vector>

namespace heddle {

/// A process may have one. Failures are std::runtime_error.
class __attribute__((visibility("default"))) Gpu : public sc_core::sc_module {
 public:
  struct Settings {
    std::string machine = "gtx480";        ///< a bundled name, or a TOML file
    std::vector<std::string> overrides{};  ///< "KEY=VALUE"
    uint64_t memory_base = 0;              ///< the GPU uses dram.megabytes of the platform's memory from here
  };

  struct Buffer {
    uint64_t pointer;  ///< as kernels see it
    uint64_t address;  ///< as the platform does
  };

  struct Size {
    uint32_t x = 1, y = 1, z = 1;
  };

  /// A buffer, or any plain value of its parameter's size.
  struct Argument {
    Argument(const Buffer& buffer) : Argument(buffer.pointer) {}
    template <typename T>
    Argument(const T& value) : bytes(sizeof value) {
      static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>, "pass a value, or a Buffer");
      std::memcpy(bytes.data(), &value, sizeof value);
    }

    std::vector<std::byte> bytes;
  };

  /// By their names in result.json: "cycles", "stalls.memory_data.l2", "counters.l1.hits".
  using Metrics = std::map<std::string, double>;

  /// Towards the memory, which must serve the base protocol and transport_dbg.
  tlm::tlm_initiator_socket<> socket;

  Gpu(const sc_core::sc_module_name& name, const Settings& settings);
  ~Gpu() override;

  /// Its kernels hide earlier ones of the same names.
  void load_ptx(const std::string& text);

  /// The platform fills and reads it in its own memory, while no launch runs.
  Buffer allocate(uint64_t bytes);
  void free(const Buffer& buffer);

  /// For an SC_THREAD: returns when the kernel has ended and its results are in the memory. Launches from
  /// several threads take turns. After a fault or a deadlock, the GPU takes no more.
  Metrics launch(const std::string& kernel, Size grid, Size block, const std::vector<Argument>& arguments,
                 uint32_t shared_bytes = 0);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace heddle
