# SPDX-License-Identifier: GPL-3.0-or-later
"""Senses a generated scene through a flowgraph, and prints what was sent and what was found."""

import pmt
from gnuradio import blocks, covsense, gr
from gnuradio.covsense.simulation.scenes import BURSTS

RATE, TUNING = 250e3, 433.92e6


def show(start: int, stop: int, frequency: float, bandwidth: float, snr_db: float) -> None:
    print(
        f"  {start / RATE:5.2f} to {stop / RATE:4.2f} s  {frequency / 1e6:8.3f} MHz"
        f"  {bandwidth / 1e3:5.1f} kHz wide  {snr_db:+5.1f} dB"
    )


graph = gr.top_block()
sensor = covsense.spectrum_sensor(sample_rate=RATE, center_frequency=TUNING)
messages = blocks.message_debug()
graph.connect(covsense.scene_source(repeat=False), sensor, blocks.null_sink(1))
graph.msg_connect(sensor, "events", messages, "store")
graph.run()

print("Sent, through a receiver with roll-off, a spur and a DC offset:")
for start, stop, centre, width, snr_db in BURSTS:
    show(start, stop, TUNING + centre * RATE, width * RATE, snr_db)
print("Found by Spectrum Sensor, with no calibration:")
for index in range(messages.num_messages()):
    event = pmt.to_python(messages.get_message(index))
    if event["event"] == "stop":
        show(*(event[key] for key in ("start", "stop", "frequency", "bandwidth", "snr_db")))
