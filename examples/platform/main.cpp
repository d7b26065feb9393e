// A platform of a memory, a host and heddle's GPU. Usage: platform scale.ptx
#include <heddle/gpu.h>
#include <tlm_utils/peq_with_get.h>
#include <tlm_utils/simple_target_socket.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <numeric>

namespace {

using sc_core::SC_NS;
using sc_core::sc_time;

/// Takes an access every 2 ns, and answers after 100.
class Memory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Memory> socket{"socket"};
  std::vector<unsigned char> bytes = std::vector<unsigned char>(16 << 20);

  SC_HAS_PROCESS(Memory);
  explicit Memory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_nb_transport_fw(this, &Memory::take);
    socket.register_transport_dbg(this, &Memory::move_data);
    SC_THREAD(answer);
  }

 private:
  tlm::tlm_sync_enum take(tlm::tlm_generic_payload& access, tlm::tlm_phase& phase, sc_time& delay) {
    pending_.notify(access, delay + sc_time(100, SC_NS));
    phase = tlm::END_REQ;
    delay += sc_time(2, SC_NS);
    return tlm::TLM_UPDATED;
  }

  void answer() {
    while (true) {
      wait(pending_.get_event());
      while (tlm::tlm_generic_payload* const access = pending_.get_next_transaction()) {
        move_data(*access);
        access->set_response_status(tlm::TLM_OK_RESPONSE);
        tlm::tlm_phase phase = tlm::BEGIN_RESP;
        sc_time delay;
        socket->nb_transport_bw(*access, phase, delay);  // the GPU completes it at once
      }
    }
  }

  unsigned move_data(tlm::tlm_generic_payload& access) {
    const unsigned char* const enables = access.get_byte_enable_ptr();
    for (unsigned i = 0; i < access.get_data_length(); ++i) {
      unsigned char& cell = bytes.at(access.get_address() + i);
      if (access.is_read()) access.get_data_ptr()[i] = cell;
      if (access.is_write() && (enables == nullptr || enables[i] != 0)) cell = access.get_data_ptr()[i];
    }
    return access.get_data_length();
  }

  tlm_utils::peq_with_get<tlm::tlm_generic_payload> pending_{"pending"};
};

class Platform : public sc_core::sc_module {
 public:
  bool passed = false;

  SC_HAS_PROCESS(Platform);
  Platform(const sc_core::sc_module_name& name, const std::string& ptx) : sc_module(name) {
    gpu_.socket.bind(memory_.socket);
    gpu_.load_ptx(ptx);
    SC_THREAD(host);
  }

 private:
  void host() {
    constexpr unsigned kCount = 65536;
    const heddle::Gpu::Buffer buffer = gpu_.allocate(kCount * sizeof(float));
    auto* const values = reinterpret_cast<float*>(&memory_.bytes[buffer.address]);
    std::iota(values, values + kCount, 0.0F);

    const heddle::Gpu::Metrics metrics = gpu_.launch("scale", {kCount / 256}, {256}, {buffer, 3.0F, kCount});

    passed = true;
    for (unsigned i = 0; i < kCount; ++i) passed = passed && values[i] == static_cast<float>(3 * i);
    std::cout << (passed ? "PASS" : "FAIL") << " at " << sc_core::sc_time_stamp() << ": "
              << metrics.at("cycles") << " cycles, " << metrics.at("stalls.memory_data.main_memory")
              << " SM cycles lost to our memory\n";
  }

  Memory memory_{"memory"};
  heddle::Gpu gpu_{"gpu", {"gtx480", {"dram.megabytes=16", "gpu.sm_count=4"}}};
};

}  // namespace

int sc_main(int count, char** arguments) {
  std::ifstream file(count == 2 ? arguments[1] : "");
  if (!file) {
    std::cerr << "Usage: platform scale.ptx\n";
    return 2;
  }
  Platform platform("platform", {std::istreambuf_iterator<char>(file), {}});
  sc_core::sc_start();
  return platform.passed ? 0 : 1;
}
