// The order of commands, callbacks, and profiling.
#include <atomic>
#include <future>
#include <thread>

#include "tests/opencl/api/driver.h"

namespace heddle::test {
namespace {

class OpenClEvents : public Driver {
 protected:
  cl_event fill(cl_command_queue in, int value, const std::vector<cl_event>& after = {}) const {
    cl_event event = nullptr;
    EXPECT_OK(clEnqueueFillBuffer(in, cell, &value, 4, 0, 4, after.size(),
                                  after.empty() ? nullptr : after.data(), &event));
    return event;
  }

  static cl_ulong time_of(cl_event event, cl_profiling_info point) {
    return query<cl_ulong>(clGetEventProfilingInfo, event, point);
  }

  cl_mem cell = buffer_of(Ints{0});
  cl_event gate = create(clCreateUserEvent, context);
  cl_command_queue other = create(clCreateCommandQueue, context, device, 0);
};

TEST_F(OpenClEvents, AUserEventHoldsItsQueueButNoOther) {
  cl_event first = fill(other, 1, {gate});
  for (int value = 2; value <= 2000; ++value) fill(other, value);  // more than the device's queue takes
  EXPECT_EQ(read(cell), Ints{0});
  EXPECT_EQ(status_of(first), CL_QUEUED);
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
  EXPECT_OK(clFinish(other));
  EXPECT_EQ(read(cell), Ints{2000});
}

TEST_F(OpenClEvents, AnotherThreadCanEndAWait) {
  fill(queue, 5, {gate});
  const std::jthread setter([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    clSetUserEventStatus(gate, CL_COMPLETE);
  });
  EXPECT_EQ(read(cell), Ints{5});
}

TEST_F(OpenClEvents, AFailureCancelsWhatWaitsForIt) {
  cl_event second = fill(other, 2, {fill(queue, 1, {gate})});
  EXPECT_OK(clSetUserEventStatus(gate, -7));
  EXPECT_EQ(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_LT(status_of(second), 0);
  EXPECT_EQ(status_of(gate), -7);
  EXPECT_EQ(read(cell), Ints{0});
}

TEST_F(OpenClEvents, AQueueOutOfOrderKeepsOnlyToEventsAndBarriers) {
  cl_command_queue loose =
      create(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  fill(loose, 1, {gate});
  cl_event overtaker = fill(loose, 2);
  EXPECT_OK(clEnqueueBarrierWithWaitList(loose, NO_EVENTS));
  fill(loose, 3);
  EXPECT_OK(clWaitForEvents(1, &overtaker));
  EXPECT_EQ(read(cell), Ints{2});
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clFinish(loose));
  EXPECT_EQ(read(cell), Ints{3});
}

TEST_F(OpenClEvents, CallbacksComeWhileTheProgramWaitsOutsideAndMayCallTheDriver) {
  const auto open = [](cl_event event, cl_int status, void* user_event) {
    EXPECT_EQ(status_of(event), CL_COMPLETE);
    EXPECT_OK(clSetUserEventStatus(static_cast<cl_event>(user_event), status));
  };
  const auto tell = [](cl_event, cl_int status, void* promise) {
    static_cast<std::promise<cl_int>*>(promise)->set_value(status);
  };
  std::promise<cl_int> done, done_already;
  cl_event last = fill(queue, 2, {gate});
  EXPECT_OK(clSetEventCallback(last, CL_COMPLETE, tell, &done));
  EXPECT_OK(clSetEventCallback(fill(other, 1), CL_COMPLETE, open, gate));
  EXPECT_EQ(done.get_future().get(), CL_COMPLETE);
  EXPECT_EQ(read(cell), Ints{2});
  EXPECT_OK(clSetEventCallback(last, CL_RUNNING, tell, &done_already));
  EXPECT_EQ(done_already.get_future().get(), CL_RUNNING);
}

TEST_F(OpenClEvents, PollingMovesTheDeviceAndProfilesAreInSimulatedTime) {
  // gtx480 copies 8 bytes in a cycle of 700 MHz, and takes 5 microseconds to start a kernel.
  Ints data(14'000);
  cl_mem buffer = buffer_of(data);
  cl_kernel kernel = kernel_of(kIncrement);
  set(kernel, buffer);
  cl_event write = nullptr, run = nullptr;
  EXPECT_OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 56'000, data.data(), 0, nullptr, &write));
  EXPECT_OK(enqueue(kernel, {data.size()}, {}, &run));
  while (status_of(run) > CL_COMPLETE) {
  }
  EXPECT_NEAR(time_of(write, CL_PROFILING_COMMAND_END) - time_of(write, CL_PROFILING_COMMAND_START), 10'000,
              1);
  EXPECT_NEAR(time_of(run, CL_PROFILING_COMMAND_START) - time_of(write, CL_PROFILING_COMMAND_END), 5'000, 1);
  EXPECT_EQ(time_of(run, CL_PROFILING_COMMAND_QUEUED), time_of(write, CL_PROFILING_COMMAND_START));
  EXPECT_GT(time_of(run, CL_PROFILING_COMMAND_END), time_of(run, CL_PROFILING_COMMAND_START));
  EXPECT_EQ(clGetEventProfilingInfo(fill(other, 1), CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}

TEST_F(OpenClEvents, AFaultFailsItsCommandAndAllLaterOnes) {
  cl_kernel kernel = kernel_of(kIncrement);
  set(kernel, cell);
  cl_event before = fill(queue, 1), faulty = nullptr;
  EXPECT_OK(enqueue(kernel, {2}, {}, &faulty));
  EXPECT_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
  EXPECT_OK(clWaitForEvents(1, &before));
  EXPECT_EQ(status_of(faulty), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(enqueue(kernel, {1}), CL_OUT_OF_RESOURCES);
  EXPECT_OK(clReleaseMemObject(cell));
}

}  // namespace
}  // namespace heddle::test
