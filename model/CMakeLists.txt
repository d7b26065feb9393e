heddle_layer(model USES heddle_ptx)
heddle_sources(heddle_model cpu inspect memory memory/denovo sm system texture)
target_link_libraries(heddle_model PRIVATE PkgConfig::systemc PkgConfig::highway tomlplusplus::tomlplusplus)
target_link_options(heddle_model INTERFACE -Wl,--undefined=sc_main)  # draws it from the archive

# Policies register themselves and nothing refers to them, so a linker would drop them from an
# archive. Their objects go straight onto the link line of whatever uses the model.
add_library(heddle_policies OBJECT)
heddle_sources(heddle_policies sm/policies memory/policies)
target_include_directories(heddle_policies PRIVATE $<TARGET_PROPERTY:heddle_model,INCLUDE_DIRECTORIES>)
target_link_libraries(heddle_policies PRIVATE heddle_ptx PkgConfig::systemc)
target_link_libraries(heddle_model INTERFACE $<TARGET_OBJECTS:heddle_policies>)
add_dependencies(heddle_model heddle_policies)

foreach(target heddle_model heddle_policies)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O3> -fno-plt)
  # Lane masks are counted for every instruction; each x86-64 processor since 2008 can do that.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(${target} PRIVATE -mpopcnt)
  endif()
endforeach()
