// OpenCL: repeats one work-group function. Arguments: work-items, function, type, group, repeats.
//
// The function is broadcast, reduce_add, reduce_min, scan_add or scan_min; the type int or long; the group
// a shape such as 32, 32x2 or 16x2x2. Throughput is the type's size times work-items times repeats, over
// time.
#include <algorithm>
#include <map>

#include "opencl_support.h"

const std::string kSource = SOURCE_HERE R"(
kernel void repeat(global T* values, int repeats) {
  const int item = get_local_linear_id();
  global T* own = values + get_group_id(0) * ITEMS_IN_GROUP + item;
  T value = *own;
#pragma nounroll
  for (int round = 0; round < repeats; ++round)
    value = CALL ^ item;
  *own = value;
})";

constexpr size_t kSourceX = 5;

/// What a group's kernel does in one round.
template <typename T>
void do_round(const std::string& function, size_t source, T* values, size_t count) {
  const T broadcast = values[source];
  for (size_t i = 1; i < count; ++i)
    values[i] = function.back() == 'd' ? values[i - 1] + values[i] : std::min(values[i - 1], values[i]);
  const T total = values[count - 1];
  for (size_t i = 0; i < count; ++i)
    values[i] = (function[0] == 'b' ? broadcast : function[0] == 'r' ? total : values[i]) ^ i;
}

/// Values are unsigned, so that sums may wrap.
template <typename T>
int run(const std::string& function, const std::string& type, const std::vector<size_t>& group, size_t items,
        int repeats) {
  size_t in_group = 1;
  for (const size_t size : group) in_group *= size;
  const size_t source = std::min(kSourceX, group[0] - 1), groups = (items + in_group - 1) / in_group;
  const std::map<std::string, std::string> calls{
      {"broadcast", "broadcast(value," + std::to_string(source) +
                        std::string(",0,0").substr(0, 2 * group.size() - 2) + ")"},
      {"reduce_add", "reduce_add(value)"},
      {"reduce_min", "reduce_min(value)"},
      {"scan_add", "scan_inclusive_add(value)"},
      {"scan_min", "scan_inclusive_min(value)"}};
  if (calls.count(function) == 0) return std::puts("FAIL: there is no such function"), 1;
  const Session session(kSource, "-DT=u" + type + " -DCALL=work_group_" + calls.at(function) +
                                     " -DITEMS_IN_GROUP=" + std::to_string(in_group));

  std::vector<T> values(groups * in_group);
  for (T& value : values) value = next_random() * static_cast<T>(0x9e3779b97f4a7c15);
  cl_mem buffer = session.copy_to_device(values);
  std::vector<size_t> range = group;
  range[0] *= groups;
  session.run("repeat", range, group, buffer, repeats);

  for (size_t first = 0; first < values.size(); first += in_group) {
    for (int round = 0; round < repeats; ++round) do_round(function, source, &values[first], in_group);
  }
  return verdict(session.copy_to_host<T>(buffer, values.size()) == values);
}

int main(int argc, char** argv) {
  const size_t items = size_argument(argc, argv, 1024);
  const std::string function = argc > 2 ? argv[2] : "broadcast", type = argc > 3 ? argv[3] : "int";
  const std::vector<size_t> group = parse_shape(argc > 4 ? argv[4] : "32");
  const int repeats = size_argument(argc, argv, 1000, 5);
  if (group.empty() || group.size() > 3 || std::count(group.begin(), group.end(), 0) > 0 ||
      (type != "int" && type != "long"))
    return std::puts("FAIL: the type is int or long, and the group a shape such as 32x2"), 1;
  return type == "int" ? run<cl_uint>(function, type, group, items, repeats)
                       : run<cl_ulong>(function, type, group, items, repeats);
}
