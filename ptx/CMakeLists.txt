heddle_layer(ptx)
heddle_sources(heddle_ptx ir link analysis passes passes/ccc passes/coarsen passes/work_group
               lowering lowering/translate lowering/optimize lowering/select lowering/schedule lowering/allocate code semantics)
target_link_libraries(heddle_ptx PUBLIC fmt::fmt PRIVATE PkgConfig::highway)

# The device library's PTX becomes string literals.
foreach(part output heap)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/link/library/${part}.ptx")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(READ "${source}" text)
  file(CONFIGURE OUTPUT "library/${part}.ptx.inc" CONTENT "R\"ptx(@text@)ptx\"\n" @ONLY)
endforeach()
set_source_files_properties(link/device_library.cpp PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
