// SPDX-License-Identifier: GPL-3.0-or-later
#include "../require.h"
#include "../threshold/null_distribution.h"
#include "statistics.h"

namespace gr::covsense::kernel {

void check_pfa(double pfa)
{
    require(pfa >= null_distribution::smallest_p && pfa <= 0.5,
            "pfa",
            pfa,
            "must be a probability from 1e-9 to 0.5, not a percentage");
}

void check_sample_rate(double rate)
{
    require(rate > 0 && std::isfinite(rate),
            "sample_rate",
            rate,
            "must be a positive number of Hz");
}

void check_center_frequency(double frequency)
{
    require(std::isfinite(frequency),
            "center_frequency",
            frequency,
            "must be a finite number of Hz");
}

void stream_settings::validate() const
{
    check_sample_rate(sample_rate.value_or(1));
    check_center_frequency(center_frequency.value_or(0));
    require(settle >= 0 && settle <= 60, "settle", settle, "must be 0 to 60 seconds");
}

void validate(const noise_setting& noise)
{
    if (const auto* name = std::get_if<std::string>(&noise))
        require(*name == "learn" || *name == "white",
                "noise",
                text('\'', *name, '\''),
                "must be 'learn', 'white', a power or a NoiseProfile");
    else if (const auto* power = std::get_if<double>(&noise))
        require(*power > 1e-30 && *power < 1e26,
                "noise",
                *power,
                "a noise power must be 1e-30 to 1e26, and not in dB");
    else
        std::get<noise_profile>(noise).validate();
}

void sensing_settings::validate_choices() const
{
    stream_settings::validate();
    kernel::validate(noise);
    check_pfa(pfa);
    if (method != "auto")
        find_method(method);
}

} // namespace gr::covsense::kernel
