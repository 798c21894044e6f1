// SPDX-License-Identifier: GPL-3.0-or-later
#include "../require.h"

#include <gnuradio/covsense/kernel/simd.h>
#include <hwy/targets.h>

namespace gr::covsense::kernel {

namespace {
const auto& usable()
{
    static const auto targets = hwy::SupportedAndGeneratedTargets();
    return targets;
}
} // namespace

std::vector<std::string> simd_targets()
{
    std::vector<std::string> names;
    for (const auto target : usable())
        names.push_back(hwy::TargetName(target));
    return names;
}

void use_simd_target(const std::string& name)
{
    for (const auto target : usable())
        if (name == hwy::TargetName(target))
            return hwy::SetSupportedTargetsForTest(target);
    require(false, "target", name, "must be one of simd_targets()");
}

} // namespace gr::covsense::kernel
