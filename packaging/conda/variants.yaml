# SPDX-License-Identifier: GPL-3.0-or-later
# For a build on one's own machine. A conda-forge feedstock takes these from its global pinning.
python: ["3.10"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.34"]
