// SPDX-License-Identifier: GPL-3.0-or-later
// A sensor report's bytes on the wire, as docs/cooperation.md lays them out.
#include "common.h"

#include <gnuradio/covsense/kernel/sensor.h>

#include <boost/endian/buffers.hpp>

#include <cstring>

namespace {

using namespace boost::endian;

constexpr std::string_view magic = "CVSR";
constexpr int version = 1, valid_flag = 1, most_lags = 256, longest_name = 64;
constexpr double most_hz = 1e15, most_rate = 1e12, most_seconds = 1e11;

struct report_header {
    char magic[4];
    std::uint8_t version, flags;
    little_uint16_buf_t lags;
    little_uint32_buf_t window;
    little_float64_buf_t time, sample_rate, tuning, p_value;
    little_float32_buf_t snapshots;
    std::uint8_t letters;

    //! Of the whole report, or 0 if it has too few lags.
    std::size_t size() const
    {
        return lags.value() < 2 ? 0
                                : sizeof(*this) + letters + 8 * (lags.value() - 1) + 4;
    }
};
static_assert(sizeof(report_header) == 49);
constexpr std::size_t most_bytes = 49 + longest_name + 8 * (most_lags - 1) + 4;

template <class Field>
Field field_at(std::string_view data, std::size_t at)
{
    Field field;
    std::memcpy(&field, data.data() + at, sizeof(field));
    return field;
}

//! Returns where the next goes.
template <class Field>
char* put(char* at, const Field& field)
{
    std::memcpy(at, &field, sizeof(field));
    return at + sizeof(field);
}

std::uint32_t checksum(std::string_view data)
{
    static const py::handle crc32 =
        py::object(py::module_::import("zlib").attr("crc32")).release();
    return crc32(py::bytes(data.data(), data.size())).cast<std::uint32_t>();
}

bool intact(std::string_view report)
{
    const std::size_t end = report.size() - 4;
    return field_at<little_uint32_buf_t>(report, end).value() ==
           checksum(report.substr(0, end));
}

template <class... Values>
[[noreturn]] void refuse(const char* pattern, const Values&... values)
{
    throw py::value_error(py::str(pattern).format(values...));
}

//! Writes the reports of one sensor's stream.
class report_writer
{
public:
    report_writer(std::string name,
                  double sample_rate,
                  std::optional<double> tuning,
                  std::uint32_t window,
                  std::size_t lags)
        : d_name(std::move(name))
    {
        if (d_name.size() > UINT8_MAX || lags > UINT16_MAX)
            refuse("name={!r}: it or the correlation is too long for a report", d_name);
        magic.copy(d_header.magic, magic.size());
        d_header.version = version;
        d_header.lags = lags;
        d_header.window = window;
        d_header.sample_rate = sample_rate;
        d_header.tuning = tuning.value_or(NAN);
        d_header.letters = d_name.size();
    }

    py::bytes write(double time,
                    bool valid,
                    double p_value,
                    float snapshots,
                    const std::complex<float>* correlation)
    {
        d_header.flags = valid ? valid_flag : 0;
        d_header.time = time;
        d_header.p_value = p_value;
        d_header.snapshots = snapshots;
        d_data.resize(sizeof(d_header) + d_name.size() + 8 * (d_header.lags.value() - 1) +
                      4);
        char* at = std::copy(d_name.begin(), d_name.end(), put(d_data.data(), d_header));
        for (int k = 1; k < d_header.lags.value(); ++k, ++correlation)
            at = put(put(at, little_float32_buf_t(correlation->real())),
                     little_float32_buf_t(correlation->imag()));
        put(at, little_uint32_buf_t(checksum({ d_data.data(), d_data.size() - 4 })));
        return d_data;
    }

    //! Of each window that \p x completes. The first is \p slot windows after time 0.
    py::list
    sense(kernel::sensor& sensor, const py::array& x, std::int64_t slot, bool trusted)
    {
        kernel::findings found;
        feed_in_slices(x, 1, false, [&](auto rows, py::ssize_t count) {
            sensor.feed(rows, count, found, kernel::interest::statistics);
        });
        const std::size_t lags = d_header.lags.value() - 1;
        if (found.correlations.size() != found.decisions.size() * lags)
            refuse("lags={}: the sensor reports another number", lags + 1);
        py::list reports;
        for (std::size_t k = 0; k < found.decisions.size(); ++k, ++slot)
            reports.append(write(double(slot * d_header.window.value()) /
                                     d_header.sample_rate.value(),
                                 trusted && found.decisions[k].valid,
                                 found.decisions[k].p_value,
                                 found.snapshots[k],
                                 &found.correlations[k * lags]));
        return reports;
    }

private:
    const std::string d_name;
    report_header d_header{};
    std::string d_data;
};

py::bytes write_report(const std::string& name,
                       double time,
                       double sample_rate,
                       std::optional<double> tuning,
                       std::uint32_t window,
                       bool valid,
                       double p_value,
                       float snapshots,
                       const matrix_array& correlation)
{
    return report_writer(name, sample_rate, tuning, window, correlation.size() + 1)
        .write(time, valid, p_value, snapshots, correlation.data());
}

//! The fields of Report, with the name as bytes.
py::tuple read_report(std::string_view data)
{
    if (data.size() <= sizeof(report_header) || data.size() > most_bytes ||
        data.substr(0, magic.size()) != magic)
        refuse("these {} bytes are not a sensor report", data.size());
    const auto header = field_at<report_header>(data, 0);
    if (header.version != version)
        refuse("version={}: this release reads version {}", header.version, version);
    if (data.size() != header.size() || !intact(data))
        refuse("the report is damaged: its length or checksum is wrong");

    const py::bytes name(data.data() + sizeof(header), header.letters);
    const auto within = [&](const char* field, double value, double low, double high) {
        if (!(low <= value && value <= high))
            refuse("{}={} from {}: must be {:g} to {:g}",
                   field,
                   value,
                   py::repr(name.attr("decode")()),
                   low,
                   high);
        return value;
    };
    py::array_t<std::complex<float>> correlation(header.lags.value() - 1);
    std::complex<float>* lag = correlation.mutable_data();
    for (std::size_t at = sizeof(header) + header.letters; at + 4 < data.size();
         at += 8) {
        const auto parts = field_at<std::array<little_float32_buf_t, 2>>(data, at);
        *lag = { parts[0].value(), parts[1].value() };
        within(
            "correlation", std::sqrt(std::norm(std::complex<double>(*lag++))), 0, 1.0001);
    }
    std::optional<double> tuning;
    if (!std::isnan(header.tuning.value()))
        tuning = within("center_frequency", header.tuning.value(), -most_hz, most_hz);
    return py::make_tuple(
        name,
        within("time", header.time.value(), -most_seconds, most_seconds),
        within("sample_rate", header.sample_rate.value(), 1, most_rate),
        tuning,
        header.window.value(),
        bool(header.flags & valid_flag),
        within("p_value", header.p_value.value(), 0, 1),
        within("snapshots", header.snapshots.value(), 0, header.window.value()),
        correlation);
}

//! What looks like a report among any other bytes, and the rest, which may begin one.
//! Damaged reports are returned too, so that they can be counted, and hide no whole one.
py::tuple split_reports(std::string_view data)
{
    py::list pieces;
    while (data.size() >= magic.size()) {
        data.remove_prefix(std::min(data.find(magic), data.size() - magic.size() + 1));
        if (data.size() < sizeof(report_header))
            break;
        std::size_t size = field_at<report_header>(data, 0).size();
        size = size > 0 && size <= most_bytes ? size : sizeof(report_header);
        if (data.size() < size)
            break;
        pieces.append(py::bytes(data.data(), size));
        data.remove_prefix(intact(data.substr(0, size)) ? size : magic.size());
    }
    return py::make_tuple(pieces, py::bytes(data.data(), data.size()));
}

} // namespace

void bind_reports(py::module_& module)
{
    py::class_<report_writer>(module, "ReportWriter")
        .def(py::init<std::string,
                      double,
                      std::optional<double>,
                      std::uint32_t,
                      std::size_t>())
        .def("sense", &report_writer::sense);
    module.def("write_report", &write_report);
    module.def("read_report", &read_report);
    module.def("split_reports", &split_reports);
    module.attr("report_limits") = py::dict(py::arg("lags") = most_lags,
                                            py::arg("name") = longest_name,
                                            py::arg("bytes") = most_bytes,
                                            py::arg("hz") = most_hz,
                                            py::arg("rate") = most_rate,
                                            py::arg("seconds") = most_seconds);
}
