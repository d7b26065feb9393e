# The build tree is laid out like an installation, so the command finds what it needs in either
# (cli/resources.h).

# Makes a source folder available as share/heddle/<name>. Further arguments go to install().
function(heddle_share folder name)
  get_filename_component(parent "${PROJECT_BINARY_DIR}/share/heddle/${name}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/share/heddle/${name}" SYMBOLIC)
  install(DIRECTORY "${folder}/" DESTINATION "share/heddle/${name}" USE_SOURCE_PERMISSIONS ${ARGN})
endfunction()

# Makes `path`, which counts from the prefix, a link to `target`, which counts from the link.
function(heddle_link path target)
  get_filename_component(folder "${path}" DIRECTORY)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
  file(CREATE_LINK "${target}" "${PROJECT_BINARY_DIR}/${path}" SYMBOLIC)
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION "${folder}")
endfunction()

# Puts a library that users' programs load in lib/heddle, and builds it along with the command.
function(heddle_runtime_library target)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/heddle")
  install(TARGETS ${target} LIBRARY DESTINATION lib/heddle)
  add_dependencies(heddle_runtime_libraries ${target})
endfunction()
add_custom_target(heddle_runtime_libraries)
