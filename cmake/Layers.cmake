# Declares the current folder as the library heddle_<name>, which may use the layers in USES.
#
# A layer's include root holds a link to its own folder only, so including a header of a layer that
# is not in USES fails to compile.
function(heddle_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES")
  set(root "${PROJECT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${root}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${name}" SYMBOLIC)
  add_library(heddle_${name} STATIC)
  target_include_directories(heddle_${name} PUBLIC "${root}")
  target_link_libraries(heddle_${name} PUBLIC ${layer_USES})
endfunction()

# Adds every source file in the given folders to a target, so that a new file needs no build line.
function(heddle_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB files CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    target_sources(${target} PRIVATE ${files})
  endforeach()
endfunction()
