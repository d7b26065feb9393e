add_executable(pass_timer pass_timer.cpp)
target_link_libraries(pass_timer PRIVATE heddle_cli)
