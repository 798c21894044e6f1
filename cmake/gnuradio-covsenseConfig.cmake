# SPDX-License-Identifier: GPL-3.0-or-later
# find_package(gnuradio-covsense) gives the target gnuradio::gnuradio-covsense.
include(CMakeFindDependencyMacro)
find_dependency(Gnuradio 3.10)
include(${CMAKE_CURRENT_LIST_DIR}/gnuradio-covsenseTargets.cmake)
