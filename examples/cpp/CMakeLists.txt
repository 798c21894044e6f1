# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.18)
project(sense_tone CXX C)

set(ENABLE_TESTING OFF CACHE BOOL "GNU Radio's Boost unit tests")
find_package(Gnuradio 3.10 REQUIRED COMPONENTS blocks)
find_package(gnuradio-covsense REQUIRED)

add_executable(sense_tone sense_tone.cc)
target_link_libraries(sense_tone gnuradio::gnuradio-covsense gnuradio::gnuradio-blocks)
