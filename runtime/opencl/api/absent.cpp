// The optional parts of OpenCL that the device lacks. Their calls fail as the specification says.
#include <tuple>

#include "runtime/opencl/api/entry.h"
#include "runtime/opencl/context.h"

namespace heddle::opencl {
namespace {

template <typename Result, typename... Arguments>
Result refusal(const char* name, cl_int code, const char* feature, Arguments... arguments) {
  code = Call::run(name,
                   [&](Call& /*call*/) { throw Refusal(code, std::string("the device has no ") + feature); });
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int* const error = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...))) *error = code;
    return nullptr;
  } else {
    ((void)arguments, ...);
    return code;
  }
}

#define HEDDLE_LACKS(name, feature, code)                                                               \
  [&]<typename Result, typename... Arguments>(Result (*&entry)(Arguments...)) {                         \
    entry = [](Arguments... arguments) { return refusal<Result>(#name, code, feature, arguments...); }; \
  }(table.name)

void get_image_formats(Call& /*call*/, cl_context context, cl_mem_flags /*flags*/,
                       cl_mem_object_type /*type*/, cl_uint room, cl_image_format* formats, cl_uint* count) {
  Context::of(context);
  require(formats == nullptr || room > 0, "there is no room for the answer");
  if (count != nullptr) *count = 0;
}

}  // namespace

void add_absent_entries(cl_icd_dispatch& table) {
  HEDDLE_ENTRY(clGetSupportedImageFormats, get_image_formats);
  HEDDLE_LACKS(clCreateImage, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateImage2D, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateImage3D, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateImageWithProperties, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueReadImage, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueWriteImage, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueCopyImage, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueFillImage, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueMapImage, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueCopyImageToBuffer, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueCopyBufferToImage, "images", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clGetImageInfo, "images", CL_INVALID_MEM_OBJECT);
  HEDDLE_LACKS(clCreateSampler, "samplers", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateSamplerWithProperties, "samplers", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clRetainSampler, "samplers", CL_INVALID_SAMPLER);
  HEDDLE_LACKS(clReleaseSampler, "samplers", CL_INVALID_SAMPLER);
  HEDDLE_LACKS(clGetSamplerInfo, "samplers", CL_INVALID_SAMPLER);
  HEDDLE_LACKS(clCreatePipe, "pipes", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clGetPipeInfo, "pipes", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateSubDevices, "sub-devices", CL_INVALID_VALUE);
  HEDDLE_LACKS(clCreateSubDevicesEXT, "sub-devices", CL_INVALID_VALUE);
  HEDDLE_LACKS(clCreateProgramWithBuiltInKernels, "built-in kernels", CL_INVALID_VALUE);
  HEDDLE_LACKS(clEnqueueNativeKernel, "native kernels", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateProgramWithIL, "intermediate language", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clSetProgramSpecializationConstant, "intermediate language", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clSetProgramReleaseCallback, "destructors in programs", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clSetDefaultDeviceCommandQueue, "queues of its own", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clSetCommandQueueProperty, "way to change a queue", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clGetHostTimer, "timer in common with the host", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clGetDeviceAndHostTimer, "timer in common with the host", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateFromGLBuffer, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateFromGLTexture, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateFromGLTexture2D, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateFromGLTexture3D, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateFromGLRenderbuffer, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateEventFromGLsyncKHR, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clGetGLObjectInfo, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clGetGLTextureInfo, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clGetGLContextInfoKHR, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueAcquireGLObjects, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueReleaseGLObjects, "link to OpenGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateFromEGLImageKHR, "link to EGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clCreateEventFromEGLSyncKHR, "link to EGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueAcquireEGLObjectsKHR, "link to EGL", CL_INVALID_OPERATION);
  HEDDLE_LACKS(clEnqueueReleaseEGLObjectsKHR, "link to EGL", CL_INVALID_OPERATION);
}

}  // namespace heddle::opencl
