# SPDX-License-Identifier: GPL-3.0-or-later
"""Processor time of batched recovery, beside SPAMS and skglm on the same group lasso.

Needs `scripts/run pip install spams-bin skglm`. Run it with OPENBLAS_NUM_THREADS=1.

Each solver gets the loosest of its tolerances at which its estimates are within 1 % (RMS) of the
exact solution's. SPAMS and skglm get the better of their methods.
"""

import time
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import spams
from gnuradio import covsense
from skglm.datafits import QuadraticGroup
from skglm.penalties import WeightedGroupL2
from skglm.solvers import GroupBCD
from skglm.utils.data import grp_converter

SIZE, MODELS, RANK, VECTORS = 100, 10, 6, 256


def timed(job: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    """Microseconds for each vector, and the result."""
    start = time.process_time()
    result = job()
    return (time.process_time() - start) / VECTORS * 1e6, result


def time_to_reach(exact: np.ndarray, solve: Callable[[float], np.ndarray]) -> float:
    for tolerance in 10 ** np.arange(0, -12, -0.5):
        took, result = timed(partial(solve, tolerance))
        if np.linalg.norm(result - exact) <= 0.01 * np.linalg.norm(exact):
            return min(took, timed(partial(solve, tolerance))[0])
    return np.inf


def compare(rows: int, energy: float) -> None:
    rng = np.random.default_rng(0)
    signal, clutter = (covsense.Mixture.random(SIZE, MODELS, RANK, True, rng) for _ in range(2))
    a = covsense.design_measurements(signal, clutter, rows=rows, energy=energy)
    y = a @ (signal.draw(VECTORS, rng) + clutter.draw(VECTORS, rng))
    y = np.asfortranarray(y + rng.standard_normal(y.shape))
    prepare = partial(covsense.Recovery, a, signal, clutter)
    weight = prepare("group_lasso").weight or 0
    dictionary = np.hstack(signal.factors)
    seen = np.asfortranarray(a @ np.hstack(signal.factors + clutter.factors))
    pointers = grp_converter(RANK, seen.shape[1])[::-1]

    def ours(tolerance: float) -> np.ndarray:
        return prepare("group_lasso", weight=weight, tolerance=tolerance)(y)

    def by_spams(ista: bool, tolerance: float) -> np.ndarray:
        start = np.zeros((seen.shape[1], VECTORS), order="F")
        settings = {"regul": "group-lasso-l2", "size_group": RANK, "loss": "square", "ista": ista}
        found = spams.fistaFlat(
            y,
            seen,
            start,
            lambda1=weight / 2,
            tol=tolerance,
            max_it=10**4,
            it0=10,
            numThreads=1,
            **settings,
        )
        return dictionary @ found[: MODELS * RANK]

    def by_skglm(strategy: str, tolerance: float) -> np.ndarray:
        found = [
            GroupBCD(tol=tolerance, ws_strategy=strategy).solve(seen, each, datafit, penalty)[0]
            for each in y.T
        ]
        return dictionary @ np.transpose(found)[: MODELS * RANK]

    datafit = QuadraticGroup(*pointers)
    penalty = WeightedGroupL2(weight / (2 * rows), np.ones(2 * MODELS), *pointers)
    exact = ours(1e-9)
    times = {
        "group lasso": time_to_reach(exact, ours),
        "SPAMS": min(time_to_reach(exact, partial(by_spams, ista)) for ista in (False, True)),
        "skglm": min(
            time_to_reach(exact, partial(by_skglm, each)) for each in ("subdiff", "fixpoint")
        ),
        **{each: timed(partial(prepare(each), y))[0] for each in ("posterior_mean", "lmmse")},
    }
    print(
        f"{rows} rows, energy {energy:g}:",
        *(f"{k} {v:.1f}" for k, v in times.items()),
        sep="  ",
        flush=True,
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("Microseconds for each vector")
    for case in ((20, 1e3), (40, 1e4), (80, 1e5)):
        compare(*case)
