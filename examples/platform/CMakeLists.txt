cmake_minimum_required(VERSION 3.22)
project(platform LANGUAGES CXX)

find_package(heddle REQUIRED)
add_executable(platform main.cpp)
target_link_libraries(platform PRIVATE heddle::gpu)
