// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>

/*!
 * What the receiver model and the finder assume, each with its unit and its source.
 * Ratios are of power. "Captures" are the public recordings of docs/measurements.md.
 */
namespace gr::covsense::kernel::constants {

// ---- Frames

//! Samples. Half a frame is 1/bandwidth of a signal a 500th of the band wide.
constexpr int frame_length = 1024;
//! Samples in which an event is settled, and after which an even rise is taken for gain.
constexpr std::int64_t horizon = 1 << 17;
//! Frames that one instant shows in: two, and a trace in a third.
constexpr int instant = 3;
//! Frames between looks at the tracks as a whole, and between updates of the floor.
constexpr int review_frames = 8, batch_frames = 16;

//! dB under an edge at which a Hann frame's own leakage lies, two bins from it.
constexpr float frame_leakage_db = 33;

//! Frames between looks at the skirts of a strong track that is well known, at first.
constexpr int skirt_stride = 4;
//! The most frames that two tracks are compared over.
constexpr int compared = 128;

//! Hz. Settings in seconds are taken at this rate if none is known.
constexpr double assumed_sample_rate = 250e3;

// ---- Receivers

//! Seconds that a tuner takes to settle. An R820T's PLL and DC correction need 0.02.
constexpr double tuner_settling = 0.05;
//! Samples of the old band that follow a retune: SoapyRTLSDR's buffer of 2^17, and a few.
constexpr double stale_samples = (1 << 17) + 4096;
//! Seconds that those last at an RTL-SDR's lowest rate. A slower stream was decimated.
constexpr double longest_staleness = 0.6;
//! Seconds by which a time stamp may be out, with no gap, if a computer's clock made it.
constexpr double stamp_jitter = 5e-5;
//! Ratio to the whole noise by which a DC offset may wander. Captures reach 7.
constexpr float offset_tolerance = 16;
//! Frames that the offset is a mean of.
constexpr int offset_memory = 32;
//! Ratio to the mean power that Gaussian noise exceeds once in 1e10 samples.
constexpr float impulse_power = 23;
//! Samples. Impulses in the captures are shorter, and a transponder's reply takes 50.
constexpr int impulse_length = 12;
//! Ratio under the passband below which a stopband holds no usable noise: 15 dB.
constexpr float stopband = 0.03f;
//! dB. An RTL-SDR's passband ripples by 1.5, and its power supply makes humps of 2.
constexpr float ripple_db = 2.2f;
//! dB for each cycle per sample. The steepest passband in the captures has 25.
constexpr float steepest_tilt_db = 30;
//! Cycles per sample. Every passband in the captures reaches this far from 0 Hz.
constexpr float narrowest_passband = 0.29f;
//! dB. A narrower one is the user's filter, and Hamming's window makes that 53 dB deep.
constexpr float filter_depth_db = 42;
//! dB between a signal that fills the band and the noise. A 12-bit converter has 62.
constexpr float widest_range_db = 70;
//! dB. Two levels of a spectrum that are closer than this are one shelf, with its ripple.
constexpr float shelf_step_db = 6;
//! Ratio by which a spur's power may wander without being a signal.
constexpr float line_wander = 4;
//! Cycles per sample. A zero-IF receiver's own oscillator and flicker noise lie within
//! this of 0 Hz, where the captures show them up to the power of the whole noise.
constexpr float offset_zone = 0.008f;
//! Ratio to the noise in a bin under which a line's width cannot be told from hum: 11 dB.
constexpr float measurable_line = 13;
//! Ratio of a spur to its own phase noise: 8 dB. The worst in the captures has 11 dB.
constexpr float phase_noise = 6;
//! Ratio by which the gain moves without a step. An RTL-SDR's AGC flutters by 0.5 dB.
constexpr float gain_flutter = 1.3f;
//! Ratio by which noise of under one converter step moves, and rises in humps.
constexpr float flicker_range = 4;
//! Frames that the gain and the floor are means of. The floor is then good to 2 %.
constexpr int gain_memory = 32, floor_memory = 2048;
//! Once it has filled that memory, the floor learns from one batch in this many.
constexpr int settled_batches = 8;
//! The gain is the median over this many parts of the band.
constexpr int gain_bands = 16;
//! After a step of the gain, the floor's broad shape is measured anew over this many.
constexpr int settling_batches = 6;
//! Frames' worth of trust in a floor that was inferred, not measured.
constexpr float inferred_frames = 8;
//! Standard errors of the floor that are not counted as signal.
constexpr float floor_margin = 1.5f;
//! Of a lone long lag. Noise in the captures reaches 0.03; OFDM has 0.045 or more.
constexpr float noise_correlation = 0.036f;
//! Ratio by which an AGC recovers after a strong signal. An RTL-SDR's reached 10 dB.
constexpr float agc_range = 16;
//! Noise has a kurtosis of 2, or 1.85 through an AGC; single carriers have 1 to 1.65.
constexpr float noise_kurtosis = 1.75f;

// ---- Evidence, in nats

//! Opens a track. Some 100 boxes can be fitted to each sample, and e^-32 is 1e-14.
constexpr float certain = 32;
//! Has a box of the scan fitted, and ends or resumes a track.
//! Some 100 frames are tried for each track, and e^-14 is 1e-6.
constexpr float convincing = 14;
//! Of absence, at which a window is no longer taken to hold a track's signal.
constexpr float probable = 6;

// ---- Transmissions

//! Ratios under its own level at which a signal is off: in time, and in frequency.
constexpr float time_range = 100, band_range = 300;
//! The share of a signal's power that its reported band holds.
constexpr float occupied_share = 0.98f;
//! Times 1/bandwidth, for the band that holds four fifths of the power. Keyed packets in
//! the captures pause for up to 50, and DMR's slots are 110 apart.
constexpr float pause_cycles = 70;
//! Seconds. Their repeats are further apart than this, which holds for all but signals so
//! slow that an eighth of pause_cycles is longer.
constexpr double longest_keying = 0.02;
//! A pause may also be this share of what went before. DAB's null symbol is 1/70.
constexpr float pause_share = 1.f / 16;
//! Times its longest pulse, if on from the start. Idle LTE sends one symbol in four.
constexpr float standing_pause = 4;
//! Frames, until it has paused often. LTE's three symbols fill 13 at 30.72 MS/s.
constexpr int longest_idling = 14;
//! Times their widths, between two pieces of one pulse. ADS-B's in the captures reach 6.
constexpr int ragged_gap = 12;
//! The share of its mean power under which a constant envelope has paused, and not faded.
constexpr float silent_share = 0.15f;
//! Ratio by which a frame's skirts may exceed their mean.
constexpr float skirt_margin = 3;
//! Ratio from which a signal within another's band is a transmitter of its own: 13 dB.
//! LTE's scheduled blocks are 10 dB over its mean.
constexpr float capture_ratio = 20;
//! Ratio under its parent from which something can be a ghost: 17 dB.
constexpr float ghost_ratio = 50;
//! The same for anything that comes and goes while its parent clips: 30 dB.
constexpr float clipping_range = 1000;
//! The same for a mirror image. Receivers reject theirs by 25 dB or more.
constexpr float image_ratio = 200;

} // namespace gr::covsense::kernel::constants
