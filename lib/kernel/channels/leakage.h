// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../types.h"

namespace gr::covsense::kernel {

/*!
 * Sets \p kept to 0 for the bins that a strong signal in another subband could account
 * for, and to 1 for the rest. Arrays are (bin, subband). A bin is strong above \p strong
 * times the \p floor.
 */
void mask_leakage(const Eigen::ArrayXXf& power,
                  const cells& floor,
                  float strong,
                  Eigen::ArrayXXf& kept);

} // namespace gr::covsense::kernel
