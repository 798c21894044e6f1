# SPDX-License-Identifier: GPL-3.0-or-later
find_package(pybind11 REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/CheckPybind.cmake)

file(GLOB binding_sources CONFIGURE_DEPENDS covsense/bindings/*.cc)
pybind11_add_module(covsense_python NO_EXTRAS ${binding_sources})
target_link_libraries(covsense_python PRIVATE gnuradio-covsense)
target_compile_definitions(covsense_python PRIVATE ${COVSENSE_PYBIND_DEFINITIONS})
target_compile_options(covsense_python PRIVATE -O1) # glue: builds faster, runs no slower
file(RELATIVE_PATH to_library /${COVSENSE_PYTHON_DIR} /${COVSENSE_LIBRARY_DIR})
set_target_properties(covsense_python PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
install(TARGETS covsense_python DESTINATION ${COVSENSE_PYTHON_DIR})

install(
    DIRECTORY covsense/
    DESTINATION ${COVSENSE_PYTHON_DIR}
    FILES_MATCHING
    PATTERN "*.py"
    PATTERN "bindings" EXCLUDE
    PATTERN "__pycache__" EXCLUDE)

configure_file(build.json.in build.json @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/build.json DESTINATION ${COVSENSE_PYTHON_DIR})
install(FILES covsense_command.py DESTINATION ${GR_PYTHON_DIR})

# The command runs on GNU Radio's own Python, whichever is first on PATH. pip writes its own.
if(NOT SKBUILD)
    configure_file(covsense.in covsense-command @ONLY)
    install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/covsense-command DESTINATION bin RENAME covsense)
endif()
