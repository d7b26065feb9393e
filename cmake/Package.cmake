# The Debian package: cpack --config build/CPackConfig.cmake -B build
install(FILES README.md LICENSE DESTINATION share/doc/heddle)
install(FILES LICENSE DESTINATION share/doc/heddle RENAME copyright)
install(DIRECTORY docs examples DESTINATION share/doc/heddle)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The heddle project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "cycle-level model of a CPU-GPU chip")
set(CPACK_PACKAGE_DESCRIPTION "Runs unmodified CUDA and OpenCL programs, says by source line why they stall,
and finds the changes to compiler or hardware that help.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the libraries: what compiles users' programs, and what the Verilog and the CMake package need.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, g++, libclc-19, opencl-c-headers, ocl-icd-opencl-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "verilator, make, yosys, opensta, qflow-tech-osu018")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsystemc-dev, cmake, pkgconf, bash-completion")
include(CPack)
