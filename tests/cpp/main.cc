// SPDX-License-Identifier: GPL-3.0-or-later
// Tests for the sanitizers to watch. The Python tests check the statistics.
#define BOOST_TEST_MODULE covsense
#include <boost/test/included/unit_test.hpp>
