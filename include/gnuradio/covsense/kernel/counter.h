// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/covsense/kernel/timeline.h>

namespace gr::covsense::kernel {

//! How a rank is decided from eigenvalues.
struct COVSENSE_API rank_settings {
    //! One of counting_methods().
    std::string method = "auto";
    //! The probability of counting one source too many.
    double alpha = 0.01;
    std::optional<int> max_rank;
    //! Eigenvalues more than this far below the largest are not counted.
    std::optional<double> dynamic_range_db;

    void validate_rules() const;
};

struct counting_settings : geometry, stream_settings, rank_settings {
    //! "learn" allows for unequal gains, DC offsets and filtered noise; "white" does not.
    noise_setting noise = "learn";
    //! The share of the band that the noise fills. Unset: measured, if there are samples.
    std::optional<double> noise_bandwidth;
};

COVSENSE_API std::vector<std::string> counting_methods();

struct rank_estimate {
    std::int32_t count = 0;
    bool valid = false;
    float noise_variance = 0;
};

//! From the eigenvalues, in any order, of a covariance of independent snapshots.
COVSENSE_API std::pair<int, double> estimate_rank(std::vector<double> eigenvalues,
                                                  std::int64_t snapshots,
                                                  bool real,
                                                  const rank_settings& settings);

//! A count that has held for three independent windows, and differs from the last one.
struct count_change {
    std::int64_t sample; //!< the start of the first of them
    int count;
    std::optional<int> previous;
};

struct counts {
    bool with_subspaces = false;
    std::vector<rank_estimate> estimates;
    std::vector<float> eigenvalues; //!< size for each window, descending
    //! size x size for each window: projectors on the two subspaces, row-major.
    std::vector<std::complex<float>> signal, noise;
    std::vector<count_change> changes;
};

//! Counts the sources in each window, of samples or of covariance matrices.
class COVSENSE_API counter
{
public:
    counter(const counting_settings& settings,
            bool from_matrices,
            std::int64_t first_sample = 0);
    ~counter();

    const geometry& shape() const;
    kernel::timeline& timeline();
    //! Why windows cannot be judged at present, or nothing.
    std::string complaint() const;
    void set_rules(double alpha, std::optional<double> dynamic_range_db);

    std::int64_t position() const;
    std::int64_t windows_in(std::int64_t count) const;
    std::int64_t samples_for(std::int64_t windows) const;
    void feed(const float* const* rows, std::int64_t count, counts& out);
    void
    feed_matrices(const std::complex<float>* matrices, std::int64_t count, counts& out);

private:
    struct parts;
    std::unique_ptr<parts> d_parts;
};

//! The value that the Tracy-Widom law exceeds with probability \p alpha.
COVSENSE_API double tracy_widom_quantile(double alpha, bool real);

} // namespace gr::covsense::kernel
