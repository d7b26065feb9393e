heddle_layer(runtime USES heddle_model heddle_rtl)
heddle_sources(heddle_runtime binary device host record)
target_link_libraries(heddle_runtime PRIVATE nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::zstd PkgConfig::lz4
                                             Threads::Threads)
heddle_share(cuda/include include)

add_subdirectory(cuda)
add_subdirectory(opencl)
add_subdirectory(platform)
