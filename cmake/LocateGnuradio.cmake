# SPDX-License-Identifier: GPL-3.0-or-later
# Finds GNU Radio, and sets GNURADIO_PREFIX, GNURADIO_MODULE (its compiled Python module),
# GNURADIO_NUMPY (a version) and PYTHON_EXECUTABLE (its own Python).
find_program(GNURADIO_CONFIG_INFO gnuradio-config-info)
if(NOT GNURADIO_CONFIG_INFO)
    message(
        FATAL_ERROR
            "GNU Radio 3.10 was not found. Install it (apt: gnuradio gnuradio-dev), activate its "
            "conda environment, or give its prefix with -DCMAKE_PREFIX_PATH.")
endif()
execute_process(
    COMMAND ${GNURADIO_CONFIG_INFO} --prefix
    OUTPUT_VARIABLE GNURADIO_PREFIX
    OUTPUT_STRIP_TRAILING_WHITESPACE)
get_filename_component(GNURADIO_PREFIX "${GNURADIO_PREFIX}" ABSOLUTE)

# A system's GNU Radio also looks in /usr/local. Any other looks only in its own prefix.
if(NOT GNURADIO_PREFIX STREQUAL "/usr")
    list(APPEND CMAKE_PREFIX_PATH ${GNURADIO_PREFIX})
    if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
        set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE ${GNURADIO_PREFIX})
    endif()
endif()

# pip isolates a build through PYTHONPATH, which would hide GNU Radio from its own Python.
if(SKBUILD)
    unset(ENV{PYTHONPATH})
endif()

set(ENABLE_TESTING OFF CACHE BOOL "GNU Radio's Boost unit tests, which this module does not use")
find_package(Gnuradio 3.10 REQUIRED)

execute_process(
    COMMAND ${PYTHON_EXECUTABLE} -c
            "import numpy, gnuradio.gr.gr_python as gr; print(gr.__file__, numpy.__version__, sep=';')"
    OUTPUT_VARIABLE facts
    OUTPUT_STRIP_TRAILING_WHITESPACE
    RESULT_VARIABLE import_failed)
if(import_failed)
    message(FATAL_ERROR "${PYTHON_EXECUTABLE} cannot import gnuradio; check PYTHONPATH")
endif()
list(POP_FRONT facts GNURADIO_MODULE GNURADIO_NUMPY)
