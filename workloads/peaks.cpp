// OpenCL: lists a signal's peaks, with broadcast, any, reduce and scan. Arguments: samples, group size.
//
// Groups take tiles from a counter. Each packs its tile's peaks into one list, and notes where they went.
#include <algorithm>

#include "opencl_support.h"

const std::string kSource = SOURCE_HERE R"(
kernel void find_peaks(global const int* signal, int count, global int* counters, global int* peaks, global int* firsts) {
  const int item = get_local_id(0), size = get_local_size(0);
  for (;;) {
    const int tile = work_group_broadcast(item == 0 ? atomic_inc(&counters[0]) : 0, 0);
    if (tile * size >= count) return;
    const int at = tile * size + item;
    const int sample = at < count ? signal[at] : 0;
    const int highest = work_group_reduce_max(sample);
    const int is_peak = at > 0 && at + 1 < count && 2 * sample > highest && sample > signal[at - 1] && sample > signal[at + 1];
    if (!work_group_any(is_peak)) continue;
    const int rank = work_group_scan_exclusive_add(is_peak);
    const int first = work_group_broadcast(item == size - 1 ? atomic_add(&counters[1], rank + is_peak) : 0, size - 1);
    if (is_peak) peaks[first + rank] = at;
    if (item == 0) firsts[tile] = first;
  }
})";

constexpr size_t kItems = 8192;

int main(int argc, char** argv) {
  const int count = size_argument(argc, argv, 1 << 17), size = size_argument(argc, argv, 128, 2);
  const int tiles = (count + size - 1) / size;
  std::vector<int> signal(count);
  for (int at = 0; at < count; ++at)
    signal[at] = at / 1000 % 4 == 3 ? 0 : next_random() % 1000;  // with pauses

  const Session session(kSource);
  cl_mem counters = session.copy_to_device(std::vector<int>(2)),
         peaks = session.copy_to_device(std::vector<int>(count));
  cl_mem firsts = session.copy_to_device(std::vector<int>(tiles));
  session.run("find_peaks", {std::min<size_t>(tiles, kItems / size + 1) * size}, {static_cast<size_t>(size)},
              session.copy_to_device(signal), count, counters, peaks, firsts);

  const std::vector<int> list = session.copy_to_host<int>(peaks, count),
                         first = session.copy_to_host<int>(firsts, tiles);
  bool ok = true;
  int total = 0;
  for (int tile = 0; tile < tiles; ++tile) {
    const int begin = tile * size, end = std::min(begin + size, count);
    const int highest = *std::max_element(signal.begin() + begin, signal.begin() + end);
    for (int at = std::max(begin, 1), place = first[tile]; at < std::min(end, count - 1); ++at) {
      if (2 * signal[at] <= highest || signal[at] <= signal[at - 1] || signal[at] <= signal[at + 1]) continue;
      ok &= list.at(place++) == at;
      ++total;
    }
  }
  return verdict(ok && session.copy_to_host<int>(counters, 2)[1] == total);
}
