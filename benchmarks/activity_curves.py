# SPDX-License-Identifier: GPL-3.0-or-later
"""Draws activity accuracy and spectrum error against SNR, for both methods and baselines.

The baselines are given the true count: NMF of the slot spectra, and CP decomposition of the
slices that the tensor method uses. They need `pip install scikit-learn tensorly`.
"""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from gnuradio.covsense.activity.estimate import estimate_activity
from gnuradio.covsense.activity.features import slot_spectra
from gnuradio.covsense.activity.tensor.grouping import group_slots
from gnuradio.covsense.activity.tensor.learning import slices_above_floor
from gnuradio.covsense.simulation.packets import THREE_RADIOS, packet_scene
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from tensorly.decomposition import parafac

SLOT, BINS, TRIALS = 2048, 64, 10
SNRS_DB = (-10, -5, 0, 5, 10, 20, 30)
COUNT = len(THREE_RADIOS)

Estimate = tuple[np.ndarray, np.ndarray]
"""Activity as (transmitters, slots), and spectra as (transmitters, bins)."""


def by_covsense(x: np.ndarray, method: str) -> Estimate:
    found = estimate_activity(x, SLOT, BINS, method)
    return found.active, found.spectra


def on_or_off(gains: np.ndarray) -> np.ndarray:
    """Splits each row halfway between the means of its two levels."""
    on = gains > gains.mean(axis=1, keepdims=True)
    for _ in range(10):
        high, low = (np.ma.array(gains, mask=mask).mean(axis=1).filled(0) for mask in (~on, on))
        on = gains > (high + low)[:, None] / 2
    return on


def by_nmf(x: np.ndarray, loss: str) -> Estimate:
    """NMF of what exceeds the true noise floor."""
    model = NMF(COUNT, init="nndsvda", solver="mu", beta_loss=loss, max_iter=400, random_state=0)
    gains = model.fit_transform(np.maximum(slot_spectra(x, SLOT, BINS).astype(float) - 1, 0))
    return on_or_off(gains.T), model.components_


def by_cp(x: np.ndarray) -> Estimate:
    """One rank-one term per transmitter. Each slot takes the activity of its nearest group."""
    levels = np.log(slot_spectra(x, SLOT, BINS).astype(float))
    groups = sorted(group_slots(np.exp(levels)), key=lambda group: levels[group].mean())
    if len(groups) < 2:
        return np.zeros((0, len(levels)), bool), np.zeros((0, BINS))
    slices, _ = slices_above_floor(x, SLOT, BINS, groups)
    gains, spectra, _ = parafac(slices, COUNT, l2_reg=1e-9, random_state=0).factors
    nearest = cdist(levels, [levels[group].mean(axis=0) for group in groups]).argmin(axis=1)
    return on_or_off(np.pad(np.abs(gains.T), ((0, 0), (1, 0))))[:, nearest], np.abs(spectra.T)


METHODS: dict[str, Callable[[np.ndarray], Estimate]] = {
    "auto": partial(by_covsense, method="auto"),
    "tensor": partial(by_covsense, method="tensor"),
    "NMF (KL), given the count": partial(by_nmf, loss="kullback-leibler"),
    "NMF (Frobenius), given the count": partial(by_nmf, loss="frobenius"),
    "CP, given the count": by_cp,
}


def score(actual: Estimate, found: Estimate) -> tuple[float, float]:
    """Accuracy, and NMSE in dB at the best scale. Missing and surplus rows face silence."""
    (true_active, true_spectra), (active, spectra) = actual, found
    rows = max(COUNT, len(active))
    truth, guess, shapes = (
        np.pad(each, ((0, rows - len(each)), (0, 0))) for each in (true_active, active, spectra)
    )
    wrong = cdist(truth, guess, "hamming")
    match = linear_sum_assignment(wrong)[1]
    cosines = np.nan_to_num(1 - cdist(true_spectra, shapes[match[:COUNT]], "cosine").diagonal())
    accuracy = max(0, 1 - wrong[np.arange(rows), match].sum() / COUNT)
    return accuracy, 10 * np.log10(np.mean(1 - cosines**2))


def trial(seed: int) -> list[list[tuple[float, float]]]:
    """(SNRs, methods, 2), with the same packets and noise at every SNR."""
    radios = [radio._replace(snr_db=0) for radio in THREE_RADIOS]
    scene = packet_scene(np.random.default_rng(seed), radios)
    signal = (scene.on * scene.waves).sum(axis=0)
    active = scene.on.reshape(COUNT, -1, SLOT).mean(axis=2) >= 0.5
    spectra = np.array([slot_spectra(wave, SLOT, BINS).mean(axis=0) for wave in scene.waves])
    captures = (scene.samples + (10 ** (snr / 20) - 1) * signal for snr in SNRS_DB)
    return [[score((active, spectra), method(x)) for method in METHODS.values()] for x in captures]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    warnings.filterwarnings("ignore", "Trying to compute SVD")
    scores = np.array([trial(seed) for seed in range(TRIALS)])
    curves = {
        "mean share of right on/off decisions": scores[..., 0].mean(axis=0),
        "median spectrum NMSE, dB": np.median(scores[..., 1], axis=0),
    }
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    for axes, (label, values) in zip(figure.subplots(1, 2), curves.items(), strict=True):
        print(f"{label}, at {SNRS_DB} dB")
        for name, curve in zip(METHODS, values.T, strict=True):
            axes.plot(SNRS_DB, curve, ".--" if "given" in name else "o-", label=name)
            print(f"  {name:32}", *(f"{value:7.3f}" for value in curve))
        axes.set(xlabel="SNR of each transmitter, dB", ylabel=label)
        axes.grid(alpha=0.3)
    figure.axes[1].legend(loc="upper left", bbox_to_anchor=(1, 1))
    figure.savefig(Path(__file__).parents[1] / "docs/images/activity_curves.png", dpi=90)


if __name__ == "__main__":
    main()
