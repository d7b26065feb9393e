#include <array>
#include <fstream>
#include <sstream>

#include "cases.h"

namespace {

/// Arguments: a file with a kernel k, work-items and the group's size. The kernel gets a number for each
/// work-item, its own id at first, and as much local memory. Prints the numbers' sum.
int run_file(const Arguments& arguments) {
  std::ostringstream source;
  source << std::ifstream(arguments.at(0)).rdbuf();
  const Session session(source.str());
  const size_t items = std::stoul(arguments.at(1)), group = std::stoul(arguments.at(2));
  std::vector<int> numbers(items);
  for (size_t i = 0; i < items; ++i) numbers[i] = static_cast<int>(i);
  cl_mem buffer = session.copy_to_device(numbers);
  cl_kernel kernel = create(clCreateKernel, session.program, "k");
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), static_cast<void*>(&buffer)));
  check(clSetKernelArg(kernel, 1, group * sizeof(int), nullptr));
  check(clEnqueueNDRangeKernel(session.queue, kernel, 1, nullptr, &items, &group, 0, nullptr, nullptr));
  int64_t sum = 0;
  for (const int number : session.copy_to_host<int>(buffer, items)) sum += number;
  std::puts(std::to_string(sum).c_str());
  return 0;
}

/// Two queues write the argument to shared memory, which is freed before the end.
int use_two_queues(const Arguments& arguments) {
  const Session session(R"(
      kernel void k(global int* p, int value) { *p = value; }
      kernel void spill(int n) { volatile int own[99]; own[n] = n; })");
  session.run("spill", {4096}, {64}, 1);  // its local memory moves what is allocated later
  cl_kernel kernel = create(clCreateKernel, session.program, "k");
  auto* const shared = static_cast<int*>(clSVMAlloc(session.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 8, 0));
  const std::array queues{
      session.queue, create(clCreateCommandQueueWithProperties, session.context, session.device, nullptr)};
  const int value = std::stoi(arguments.at(0));
  const size_t one = 1;
  check(clSetKernelArg(kernel, 1, sizeof value, &value));
  for (const size_t index : {0, 1}) {
    check(clSetKernelArgSVMPointer(kernel, 0, shared + index));
    check(clEnqueueNDRangeKernel(queues[index], kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr));
  }
  for (cl_command_queue queue : queues) check(clFinish(queue));
  const bool ok = shared[0] == value && shared[1] == value;
  clSVMFree(session.context, shared);
  return verdict(ok);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  if (argv[1] == std::string("queues")) return use_two_queues({argv + 2, argv + argc});
  return (argv[1] == std::string("groups") ? check_group_functions : run_file)({argv + 2, argv + argc});
}
