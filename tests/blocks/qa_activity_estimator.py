# SPDX-License-Identifier: GPL-3.0-or-later
import tempfile
from pathlib import Path

import numpy as np
from gnuradio import covsense, gr_unittest
from gnuradio.covsense.simulation.packets import THREE_RADIOS, Transmitter, packet_scene
from support import Run, tag

SLOT = 1024
RADIOS = [radio._replace(packet=12_000) for radio in THREE_RADIOS]
SCENE = packet_scene(np.random.default_rng(1), RADIOS, 900 * SLOT)


def truth(scene):
    return scene.on.reshape(len(scene.on), -1, SLOT).mean(axis=2) > 0.5


def bits_of(masks, on):
    """For each true transmitter, the bit that follows it best, and how well."""
    bits = np.unpackbits(masks[None].astype(np.uint8), axis=0, bitorder="little")
    agreement = (bits[None] == on[:, None]).mean(axis=2)
    return agreement.argmax(axis=1).tolist(), agreement.max(axis=1).min()


class qa_activity_estimator(gr_unittest.TestCase):
    def test_both_methods_give_mask_k_for_slot_k_however_the_stream_is_cut(self):
        for method in covsense.ACTIVITY_METHODS:
            whole, cut = (
                Run(
                    SCENE.samples,
                    covsense.activity_estimator(SLOT, method=method, delay=20),
                    sinks="bb",
                    chunk=chunk,
                )
                for chunk in (None, 777)
            )
            np.testing.assert_array_equal(whole.outputs, cut.outputs)
            self.assertEqual(whole.outputs[1].tolist(), [0] * 148 + [1] * 752)
            self.assertGreater(bits_of(whole.outputs[0][540:], truth(SCENE)[:, 540:])[1], 0.95)

    def test_messages_tell_the_same_as_the_masks(self):
        run = Run(SCENE.samples, covsense.activity_estimator(SLOT, delay=0), port="activity")
        masks = np.zeros(900, int)
        for packet in (each for each in run.messages if each["event"] == "start"):
            masks[packet["start"] // SLOT :] ^= 1 << packet["transmitter"]
        for packet in (each for each in run.events if each["stop"] < 900 * SLOT):
            masks[packet["stop"] // SLOT :] ^= 1 << packet["transmitter"]
        np.testing.assert_array_equal(masks, run.outputs[0])
        learned = [each for each in run.messages if each["event"] == "transmitter"][-3:]
        np.testing.assert_allclose(
            sorted(each["duty_cycle"] for each in learned),
            sorted(truth(SCENE)[:, :512].mean(axis=1)),
            atol=0.03,
        )
        np.testing.assert_allclose(
            [each["spectrum"].mean() for each in learned], 10**1.5, rtol=0.15
        )

    def test_a_transmitter_keeps_its_bit_and_is_retired_when_long_gone(self):
        radios = [*RADIOS[:2], Transmitter("qpsk", 8, 0.3, packet=12_000)]
        scene = packet_scene(np.random.default_rng(2), radios, 4096 * SLOT)
        present = np.ones((3, 4096), bool)
        present[0, 512:1300] = present[1, 1900:] = present[2, :1024] = False
        x = scene.samples - (scene.on * scene.waves * ~np.repeat(present, SLOT, axis=1)).sum(axis=0)
        block = covsense.activity_estimator(SLOT, relearn=256, delay=8, retire=1200)
        run, on = Run(x, block, port="activity"), truth(scene) & present
        bits, accuracy = bits_of(run.outputs[0][140:], on[:, 140:])
        self.assertEqual(len(set(bits)), 3)
        self.assertGreater(accuracy, 0.94)
        self.assertEqual(
            [each["transmitter"] for each in run.messages if each["event"] == "retired"], [bits[1]]
        )

    def test_saved_signatures_apply_from_the_first_slot(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "radios.json"
            Run(SCENE.samples, covsense.activity_estimator(SLOT, delay=0, save=path))
            run = Run(
                SCENE.samples, covsense.activity_estimator(SLOT, signatures=path, relearn=None)
            )
        self.assertGreater(bits_of(run.outputs[0], truth(SCENE))[1], 0.98)

    def test_it_survives_bad_samples_and_starts_anew_after_a_retune(self):
        x = SCENE.samples.copy()
        x[: 130 * SLOT] = 0
        x[600 * SLOT] = np.nan
        tags = [
            tag(0, "rx_freq", 1e8),
            tag(550 * SLOT, "rx_freq", 1e8),
            tag(700 * SLOT, "rx_freq", 2e8),
        ]
        valid = Run(x, covsense.activity_estimator(SLOT, delay=0), sinks="bb", tags=tags).outputs[1]
        self.assertEqual((512 + np.flatnonzero(valid[512:] == 0)).tolist(), [600, *range(700, 828)])

    def test_bad_settings_are_refused(self):
        for settings in (
            {"slot": 100},
            {"bins": 50},
            {"method": "nmf"},
            {"relearn": None},
            {"delay": -1},
        ):
            with self.assertRaisesRegex(ValueError, next(iter(settings))):
                covsense.activity_estimator(**settings)
