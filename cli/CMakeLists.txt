heddle_layer(cli USES heddle_runtime)
heddle_sources(heddle_cli . advise cc commands compile report result rtl run sweep)
target_link_libraries(heddle_cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::xxhash Threads::Threads)
target_compile_definitions(heddle_cli PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")

add_subdirectory(page)

add_executable(heddle main/main.cpp)
target_link_libraries(heddle PRIVATE heddle_cli)
add_dependencies(heddle heddle_page heddle_runtime_libraries)
install(TARGETS heddle RUNTIME DESTINATION bin)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME heddle)
