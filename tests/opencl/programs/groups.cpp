#include <algorithm>
#include <limits>

#include "cases.h"

namespace {

// The calls follow one another with nothing between, and the first warps are held up before each round.
const std::string kSource = SOURCE_HERE R"(
#define COMBINED(scope, how) scope##_reduce_##how(x), scope##_scan_inclusive_##how(x), scope##_scan_exclusive_##how(x)
#define ALL(scope) COMBINED(scope, add), COMBINED(scope, min), COMBINED(scope, max), \
                   scope##_any(x == 7) != 0, scope##_all(x != 7) != 0
kernel void k(global volatile const T* in, global T* out, int x_id, int y_id, int z_id) {
#pragma nounroll
  for (int round = 0; round < 2; ++round) {
    const int at = (2 * get_group_id(0) + round) * get_local_size(0) * get_local_size(1) * get_local_size(2) + get_local_linear_id();
    for (int wait = get_sub_group_id(); wait < 2; ++wait) in[at];
    const T x = in[at];
    const T results[] = {work_group_broadcast(x, x_id), work_group_broadcast(x, x_id, y_id), work_group_broadcast(x, x_id, y_id, z_id),
                         ALL(work_group), sub_group_broadcast(x, get_sub_group_size() / 2), ALL(sub_group)};
#pragma unroll
    for (int i = 0; i < 26; ++i) out[26 * at + i] = results[i];
  }
})";

constexpr size_t kResults = 26, kGroups = 2, kRounds = 2;

/// Appends what ALL gives one of some work-items.
template <typename T>
void add_expected(const T* values, size_t count, size_t own, std::vector<T>& results) {
  using Limits = std::numeric_limits<T>;
  const auto combine = [&](T identity, const auto& operation) {
    for (const size_t end : {count, own + 1, own}) {
      T total = identity;
      for (size_t i = 0; i < end; ++i) total = operation(total, values[i]);
      results.push_back(total);
    }
  };
  combine(0, std::plus<T>());
  combine(Limits::has_infinity ? Limits::infinity() : Limits::max(), [](T a, T b) { return std::min(a, b); });
  combine(Limits::has_infinity ? -Limits::infinity() : Limits::min(),
          [](T a, T b) { return std::max(a, b); });
  results.push_back(std::count(values, values + count, 7) > 0);
  results.push_back(std::count(values, values + count, 7) == 0);
}

/// Sums stay exact. The sign and the upper word both vary, and a 7 is in every other round only.
template <typename T>
std::vector<T> inputs(size_t in_group) {
  const T scale = sizeof(T) == 8 ? static_cast<T>(0x100000003) : 3;
  std::vector<T> values(kGroups * kRounds * in_group);
  for (T& value : values) value = static_cast<T>(static_cast<int>(next_random() % 4001) - 2000) * scale;
  for (size_t first = 0; first < values.size(); first += 2 * in_group)
    values[first + next_random() % in_group] = 7;
  return values;
}

template <typename T>
bool agrees(const Session& session, const std::vector<size_t>& group) {
  size_t width = 0;
  check(clGetDeviceInfo(session.device, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof width, &width,
                        nullptr));
  const size_t size = group[0] * group[1] * group[2];
  const int x = next_random() % group[0], y = next_random() % group[1], z = next_random() % group[2];
  const std::vector<T> values = inputs<T>(size);
  cl_mem in = session.copy_to_device(values),
         out = session.copy_to_device(std::vector<T>(kResults * values.size()));
  session.run("k", {kGroups * group[0], group[1], group[2]}, group, in, out, x, y, z);

  std::vector<T> expected;
  for (size_t at = 0; at < values.size(); ++at) {
    const T* const all = &values[at - at % size];
    const size_t item = at % size, first = item - item % width, lanes = std::min(width, size - first);
    expected.insert(expected.end(), {all[x], all[x + group[0] * y], all[x + group[0] * (y + group[1] * z)]});
    add_expected(all, size, item, expected);
    expected.push_back(all[first + lanes / 2]);
    add_expected(all + first, lanes, item - first, expected);
  }
  const std::vector<T> found = session.copy_to_host<T>(out, expected.size());
  for (cl_mem buffer : {in, out}) clReleaseMemObject(buffer);
  const size_t wrong = std::mismatch(found.begin(), found.end(), expected.begin()).first - found.begin();
  if (wrong < found.size())
    std::printf("result %zu of work-item %zu is wrong", wrong % kResults, wrong / kResults);
  return wrong == found.size();
}

template <typename T>
bool all_agree(const std::string& type, const Arguments& shapes) {
  const Session session(kSource, "-DT=" + type);
  for (const std::string& shape : shapes) {
    std::vector<size_t> group = parse_shape(shape);
    group.resize(3, 1);
    if (agrees<T>(session, group)) continue;
    std::printf(", for %s in groups of %s\n", type.c_str(), shape.c_str());
    return false;
  }
  return true;
}

}  // namespace

int check_group_functions(const Arguments& shapes) {
  return verdict(all_agree<cl_int>("int", shapes) && all_agree<cl_uint>("uint", shapes) &&
                 all_agree<cl_long>("long", shapes) && all_agree<cl_ulong>("ulong", shapes) &&
                 all_agree<float>("float", shapes) && all_agree<double>("double", shapes));
}
