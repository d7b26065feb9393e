# Defines heddle::gpu. The paths count from this file, so an installation may move.
include(CMakeFindDependencyMacro)
find_dependency(PkgConfig)
pkg_check_modules(heddle_systemc QUIET IMPORTED_TARGET systemc)
if(NOT heddle_systemc_FOUND)
  set(heddle_FOUND FALSE)
  set(heddle_NOT_FOUND_MESSAGE "heddle::gpu needs the SystemC that it was built with; on Debian, libsystemc-dev")
  return()
endif()

if(NOT TARGET heddle::gpu)
  get_filename_component(heddle_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(heddle::gpu SHARED IMPORTED)
  # SystemC refuses to link unless its headers see the language standard that built the library.
  set_target_properties(heddle::gpu PROPERTIES
    IMPORTED_LOCATION "${heddle_prefix}/lib/heddle/libheddle_gpu.so"
    INTERFACE_INCLUDE_DIRECTORIES "${heddle_prefix}/include"
    INTERFACE_COMPILE_FEATURES cxx_std_17
    INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L
    INTERFACE_LINK_LIBRARIES PkgConfig::heddle_systemc)
endif()
