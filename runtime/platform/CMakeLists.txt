add_library(heddle_gpu SHARED)
heddle_sources(heddle_gpu .)
target_include_directories(heddle_gpu PUBLIC include)
target_link_libraries(heddle_gpu PRIVATE heddle_runtime Threads::Threads ${CMAKE_DL_LIBS} PUBLIC PkgConfig::systemc)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_property(TARGET heddle_gpu PROPERTY LINK_DEPENDS "${exports}")
target_link_options(heddle_gpu PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined)
heddle_runtime_library(heddle_gpu)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(heddle-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY include/ DESTINATION include)
install(FILES heddle-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/heddle-config-version.cmake" DESTINATION lib/cmake/heddle)
