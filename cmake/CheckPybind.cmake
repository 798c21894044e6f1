# SPDX-License-Identifier: GPL-3.0-or-later
# Bindings that do not share pybind11's internals with GNU Radio's build cleanly, and then fail
# to import with "unknown base type". The internals' name is in GNU Radio's own module.
function(read_internals file result)
    file(STRINGS ${file} line REGEX "__pybind11_internals_v" LIMIT_COUNT 1)
    string(REGEX MATCH "__pybind11_internals_v[A-Za-z0-9_]*" name "${line}")
    set(${result} "${name}" PARENT_SCOPE)
endfunction()
read_internals(${GNURADIO_MODULE} theirs)

# conda-forge builds GNU Radio with the compiler left out of that name.
if(theirs MATCHES "_v[0-9]+__$")
    set(COVSENSE_PYBIND_DEFINITIONS PYBIND11_COMPILER_TYPE="" PYBIND11_BUILD_ABI="" PYBIND11_STDLIB="")
endif()

set(probe ${CMAKE_CURRENT_BINARY_DIR}/pybind_probe)
list(TRANSFORM COVSENSE_PYBIND_DEFINITIONS REPLACE "(.*)=(.*)" "#define \\1 \\2\n" OUTPUT_VARIABLE defines)
file(WRITE ${probe}.cc ${defines} "#include <pybind11/pybind11.h>\nconst char* id = PYBIND11_INTERNALS_ID;\n")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
try_compile(
    probe_built ${probe} ${probe}.cc
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${pybind11_INCLUDE_DIRS};${PYTHON_INCLUDE_DIRS}"
    COPY_FILE ${probe}.a)
if(NOT probe_built)
    message(FATAL_ERROR "pybind11 does not compile; are Python's headers installed?")
endif()
read_internals(${probe}.a ours)
if(theirs AND NOT theirs STREQUAL ours)
    message(
        FATAL_ERROR
            "GNU Radio's bindings use ${theirs}, but pybind11 ${pybind11_VERSION} and this compiler "
            "give ${ours}. Use the version that `gnuradio-config-info --pybind` prints "
            "(-Dpybind11_DIR=...), and the compiler that built GNU Radio.")
endif()
