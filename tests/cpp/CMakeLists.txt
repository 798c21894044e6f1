# SPDX-License-Identifier: GPL-3.0-or-later
find_package(Threads REQUIRED)
find_package(Gnuradio 3.10 REQUIRED COMPONENTS blocks)

add_executable(covsense-tests main.cc test_kernels.cc test_blocks.cc)
target_link_libraries(covsense-tests PRIVATE gnuradio-covsense gnuradio::gnuradio-blocks Threads::Threads)
