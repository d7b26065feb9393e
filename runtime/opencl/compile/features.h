// What the compiler offers, and the device therefore reports.
#pragma once

#include <array>

namespace heddle::opencl {

inline constexpr std::array kExtensions{"cl_khr_byte_addressable_store",
                                        "cl_khr_fp64",
                                        "cl_khr_global_int32_base_atomics",
                                        "cl_khr_global_int32_extended_atomics",
                                        "cl_khr_local_int32_base_atomics",
                                        "cl_khr_local_int32_extended_atomics",
                                        "cl_khr_int64_base_atomics",
                                        "cl_khr_int64_extended_atomics",
                                        "cl_khr_subgroups"};

/// Of OpenCL C 3.0.
inline constexpr std::array kFeatures{"__opencl_c_atomic_order_acq_rel",
                                      "__opencl_c_atomic_order_seq_cst",
                                      "__opencl_c_atomic_scope_device",
                                      "__opencl_c_atomic_scope_all_devices",
                                      "__opencl_c_fp64",
                                      "__opencl_c_generic_address_space",
                                      "__opencl_c_int64",
                                      "__opencl_c_program_scope_global_variables",
                                      "__opencl_c_subgroups",
                                      "__opencl_c_work_group_collective_functions"};

}  // namespace heddle::opencl
