// Where the files that come with heddle are. The build tree and an installation have the same layout,
// so all are found relative to the running executable.
#pragma once

#include <string>
#include <vector>

namespace heddle::cli {

/// PREFIX/share/heddle/configs/machines
std::string machine_directory();
std::vector<std::string> machine_names();

/// The running command.
std::string own_executable();

/// The plans in PREFIX/share/heddle/configs/studies, sorted.
std::vector<std::string> study_names();
std::string study_plan(const std::string& name);

/// The programs in PREFIX/share/heddle/workloads, sorted.
std::vector<std::string> workload_names();
std::string workload_source(const std::string& name);

/// PREFIX/share/heddle/page.html: a report page, but for its data.
std::string page_frame();

/// PREFIX/share/heddle/include: the CUDA headers.
std::string include_directory();

/// PREFIX/share/heddle/rtl: the Verilog, and its scripts.
std::string rtl_directory();

/// PREFIX/lib/heddle: the runtime libraries, apart from any that NVIDIA installed.
std::string library_directory();
/// The CUDA runtime in there.
std::string runtime_library();
/// For OCL_ICD_VENDORS: it names that library as an OpenCL driver.
std::string opencl_vendors_directory();
/// The bitcode of OpenCL's built-in functions, which the driver links to each program.
std::string opencl_built_ins();
/// For LD_AUDIT: it makes the loader take our runtime even where a program names the folder of another.
std::string loader_audit_library();

/// PREFIX/share/heddle/toolkit: links to our command, headers and libraries, by the names of NVIDIA's.
std::string toolkit_directory();

}  // namespace heddle::cli
