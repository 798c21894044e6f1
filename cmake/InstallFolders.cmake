# SPDX-License-Identifier: GPL-3.0-or-later
# Where the parts go. The package never brings a gnuradio/__init__.py: GNU Radio's own one finds
# the gnuradio/ folders on Python's path, and a second one would hide it.
include(GNUInstallDirs)

if(SKBUILD)
    set(GR_PYTHON_DIR .)
    set(COVSENSE_LIBRARY_DIR gnuradio/covsense)
    set(COVSENSE_SHARE_DIR ${SKBUILD_DATA_DIR}/share/gnuradio)
else()
    # GNU Radio's own guess for /usr is a folder that Debian's Python does not read.
    if(CMAKE_INSTALL_PREFIX STREQUAL GNURADIO_PREFIX AND NOT DEFINED CACHE{GR_PYTHON_DIR})
        get_filename_component(packages ${GNURADIO_MODULE}/../../.. ABSOLUTE)
        file(RELATIVE_PATH GR_PYTHON_DIR ${GNURADIO_PREFIX} ${packages})
    elseif(IS_ABSOLUTE ${GR_PYTHON_DIR})
        file(RELATIVE_PATH GR_PYTHON_DIR ${CMAKE_INSTALL_PREFIX} ${GR_PYTHON_DIR})
    endif()
    set(COVSENSE_LIBRARY_DIR ${CMAKE_INSTALL_LIBDIR})
    set(COVSENSE_SHARE_DIR share/gnuradio)
endif()
set(COVSENSE_PYTHON_DIR ${GR_PYTHON_DIR}/gnuradio/covsense)
