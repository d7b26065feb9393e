// Buffers, their copies and mappings, and shared virtual memory.
#include <future>

#include "tests/opencl/api/driver.h"

namespace heddle::test {
namespace {

using OpenClMemory = Driver;

TEST_F(OpenClMemory, ASubBufferIsAWindowThatKeepsItsParentAlive) {
  cl_mem parent = buffer_of(counting(64), CL_MEM_HOST_READ_ONLY);
  cl_buffer_region region{128, 8};
  cl_mem window = create(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  cl_kernel kernel = kernel_of(kIncrement);
  set(kernel, window);
  EXPECT_OK(enqueue(kernel, {2}));
  Ints expected = counting(64);
  ++expected[32], ++expected[33];
  EXPECT_EQ(read(parent), expected);

  EXPECT_EQ(code_of(clCreateSubBuffer, parent, CL_MEM_HOST_WRITE_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region),
            CL_INVALID_VALUE);
  EXPECT_EQ(code_of(clCreateSubBuffer, window, 0, CL_BUFFER_CREATE_TYPE_REGION, &region),
            CL_INVALID_MEM_OBJECT);
  region = {4, 8};
  EXPECT_EQ(code_of(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region),
            CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_EQ(clEnqueueWriteBuffer(queue, window, CL_TRUE, 0, 4, &region, NO_EVENTS), CL_INVALID_OPERATION);
  EXPECT_OK(clReleaseMemObject(parent));
  EXPECT_EQ(read(window), (Ints{33, 34}));
}

TEST_F(OpenClMemory, ABufferOutlivesItsCommandsAndThenCallsBackInReverse) {
  static Ints order;
  const auto note = [](cl_mem, void* number) { order.push_back(*static_cast<int*>(number)); };
  Ints numbers{1, 2}, back(2);
  cl_mem buffer = buffer_of(numbers);
  for (int& number : numbers) EXPECT_OK(clSetMemObjectDestructorCallback(buffer, note, &number));
  EXPECT_OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 8, back.data(), NO_EVENTS));
  EXPECT_OK(clReleaseMemObject(buffer));
  EXPECT_EQ(order, Ints{});
  EXPECT_OK(clFinish(queue));
  EXPECT_EQ(back, numbers);
  EXPECT_EQ(order, (Ints{2, 1}));
  EXPECT_EQ(clReleaseMemObject(buffer), CL_INVALID_MEM_OBJECT);
}

TEST_F(OpenClMemory, MappingsCarryDataBothWaysWhereverABufferLives) {
  cl_kernel kernel = kernel_of(kIncrement);
  for (const cl_mem_flags flags :
       {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR}) {
    Ints host = counting(4);
    cl_mem buffer = create(clCreateBuffer, context, flags, 16, host.data());
    set(kernel, buffer);
    EXPECT_OK(enqueue(kernel, {4}));
    int* view = static_cast<int*>(
        create(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4, 8, NO_EVENTS));
    EXPECT_EQ(view == &host[1], flags == CL_MEM_USE_HOST_PTR);
    EXPECT_EQ(Ints(view, view + 2), (Ints{2, 3}));
    EXPECT_EQ(query<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    view[1] = 70;
    EXPECT_OK(clEnqueueUnmapMemObject(queue, buffer, view, NO_EVENTS));
    EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, view, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_OK(enqueue(kernel, {4}));
    EXPECT_EQ(read(buffer), (Ints{2, 3, 71, 5}));
  }
}

TEST_F(OpenClMemory, RectangularCopiesFollowBothSidesPitches) {
  // Two slices of three rows of four numbers.
  cl_mem buffer = buffer_of(counting(24));
  const size_t origin[] = {4, 1, 0}, corner[] = {0, 0, 0}, extent[] = {8, 2, 2};
  Ints host(8);
  EXPECT_OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, corner, extent, 16, 48, 0, 0, host.data(),
                                    NO_EVENTS));
  EXPECT_EQ(host, (Ints{5, 6, 9, 10, 17, 18, 21, 22}));
  cl_mem other = buffer_of(Ints(12));
  EXPECT_OK(clEnqueueWriteBufferRect(queue, other, CL_FALSE, corner, corner, extent, 12, 0, 0, 0, host.data(),
                                     NO_EVENTS));
  EXPECT_EQ(read(other), (Ints{5, 6, 0, 9, 10, 0, 17, 18, 0, 21, 22, 0}));

  const size_t beside[] = {8, 0, 0}, across[] = {4, 0, 0}, huge[] = {8, SIZE_MAX, 2};
  EXPECT_OK(
      clEnqueueCopyBufferRect(queue, buffer, buffer, corner, beside, extent, 16, 48, 16, 48, NO_EVENTS));
  EXPECT_EQ(read(buffer),
            (Ints{0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 10, 11, 12, 13, 12, 13, 16, 17, 16, 17, 20, 21, 22, 23}));
  EXPECT_EQ(clEnqueueCopyBufferRect(queue, buffer, buffer, corner, across, extent, 16, 48, 16, 48, NO_EVENTS),
            CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(clEnqueueCopyBufferRect(queue, buffer, other, corner, corner, extent, 16, 48, 16, 48, NO_EVENTS),
            CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueCopyBufferRect(queue, buffer, other, corner, corner, huge, 0, 0, 0, 0, NO_EVENTS),
            CL_INVALID_VALUE);
}

TEST_F(OpenClMemory, AFillRepeatsItsPatternAsItWasAtTheCall) {
  cl_mem buffer = buffer_of(Ints(600'002));
  Ints pattern{7, 8}, expected(600'002);
  EXPECT_OK(clEnqueueFillBuffer(queue, buffer, pattern.data(), 8, 8, 2'399'992, NO_EVENTS));
  pattern[0] = 0;
  for (size_t i = 2; i < 600'000; ++i) expected[i] = 7 + i % 2;
  EXPECT_TRUE(read(buffer) == expected);
  EXPECT_EQ(clEnqueueFillBuffer(queue, buffer, pattern.data(), 8, 4, 8, NO_EVENTS), CL_INVALID_VALUE);
}

TEST_F(OpenClMemory, KernelsFollowTheHostsPointersThroughSharedVirtualMemory) {
  struct Node {
    Node* next;
    int value;
  };
  Node* list = nullptr;
  for (int value = 1; value <= 3; ++value)
    list = new (clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof(Node), 0)) Node{list, value};
  cl_kernel kernel = kernel_of(R"(
      typedef struct Node { global struct Node* next; int value; } Node;
      kernel void k(global Node* node) { for (; node; node = node->next) node->value *= 10; })",
                               "-cl-std=CL2.0");
  EXPECT_OK(clSetKernelArgSVMPointer(kernel, 0, list));
  EXPECT_OK(enqueue(kernel, {1}));
  clSVMFree(context, list->next->next);  // while the kernel has yet to read it
  EXPECT_OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, list, sizeof(Node), NO_EVENTS));
  EXPECT_EQ(list->value, 30);
  EXPECT_EQ(list->next->value, 20);

  const int nine = 9;
  EXPECT_OK(clEnqueueSVMMemFill(queue, &list->value, &nine, 4, 4, NO_EVENTS));
  EXPECT_OK(clEnqueueSVMMemcpy(queue, CL_TRUE, &list->next->value, &list->value, 4, NO_EVENTS));
  cl_mem alias = create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, 4, &list->next->value);
  EXPECT_TRUE(query<cl_bool>(clGetMemObjectInfo, alias, CL_MEM_USES_SVM_POINTER));
  EXPECT_EQ(read(alias), Ints{9});
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 4, 0), nullptr);
}

TEST_F(OpenClMemory, ADestructorCallbackComesWithoutAFurtherCall) {
  cl_kernel kernel = kernel_of(kIncrement);
  for (const bool is_held : {false, true}) {
    cl_event gate = create(clCreateUserEvent, context);
    if (is_held) {
      EXPECT_OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, nullptr));
    }
    cl_mem buffer = buffer_of(counting(4));
    set(kernel, buffer);
    EXPECT_OK(enqueue(kernel, {4}));
    static std::promise<void> ended;
    ended = {};
    const std::future<void> end = ended.get_future();
    EXPECT_OK(clSetMemObjectDestructorCallback(buffer, [](cl_mem, void*) { ended.set_value(); }, nullptr));
    EXPECT_OK(clReleaseMemObject(buffer));
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(clFlush(queue));
    ASSERT_EQ(end.wait_for(std::chrono::seconds(30)), std::future_status::ready);
    EXPECT_OK(clFinish(queue));
  }
}

TEST_F(OpenClMemory, SharedMemoryLastsUntilTheCommandThatFreesItRuns) {
  void* block = clSVMAlloc(context, CL_MEM_READ_WRITE, 4, 0);
  cl_command_queue other = create(clCreateCommandQueue, context, device, 0);
  cl_event gate = create(clCreateUserEvent, context);
  EXPECT_OK(clEnqueueSVMFree(other, 1, &block, nullptr, nullptr, 1, &gate, nullptr));
  const int nine = 9;
  EXPECT_OK(clEnqueueSVMMemFill(queue, block, &nine, 4, 4, NO_EVENTS));
  EXPECT_OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, block, 4, NO_EVENTS));
  EXPECT_EQ(*static_cast<int*>(block), 9);
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clFinish(other));
  EXPECT_EQ(clEnqueueSVMMemFill(queue, block, &nine, 4, 4, NO_EVENTS), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueSVMFree(other, 1, &block, nullptr, nullptr, NO_EVENTS), CL_INVALID_VALUE);
}

TEST_F(OpenClMemory, WhatTheDeviceLacksIsRefused) {
  const cl_image_format format{CL_R, CL_FLOAT};
  EXPECT_FALSE(query<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT));
  EXPECT_EQ(code_of(clCreateImage, context, 0, &format, nullptr, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(code_of(clCreatePipe, context, 0, 4, 4, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(code_of(clCreateBuffer, context, 0, size_t{1} << 40, nullptr), CL_INVALID_BUFFER_SIZE);
}

}  // namespace
}  // namespace heddle::test
