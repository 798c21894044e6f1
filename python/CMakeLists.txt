# SPDX-License-Identifier: GPL-3.0-or-later
set(COVSENSE_PYTHON_DIR ${GR_PYTHON_DIR}/gnuradio/covsense)

install(
    DIRECTORY covsense/
    DESTINATION ${COVSENSE_PYTHON_DIR}
    FILES_MATCHING
    PATTERN "*.py"
    PATTERN "bindings" EXCLUDE
    PATTERN "__pycache__" EXCLUDE)

# The command runs on GNU Radio's own Python, whichever is first on PATH.
configure_file(covsense.in covsense-command @ONLY)
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/covsense-command DESTINATION bin RENAME covsense)
