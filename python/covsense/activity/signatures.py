# SPDX-License-Identifier: GPL-3.0-or-later
"""What is known of some transmitters, and the decoder that tells from it which are on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import storage
from .._native import native
from .always_on import CONVINCING, doubts, evidence_of_absence, on_with_hindsight
from .features import check_slots, one_channel, slot_spectra

MAX_TRANSMITTERS = 8
MAX_COMPONENTS: int = native.max_components
CROWDED = "there are more than eight transmitters or channels"


class Split(NamedTuple):
    """The fourth cumulant in one band, which tells components with equal spectra apart."""

    band: NDArray[np.bool_]
    """(bins,)"""
    cumulants: NDArray[np.float64]
    """(components,): what each adds while it is on."""
    spread: float
    """The cumulant's standard deviation in a slot, over the square of the band's power."""

    def with_more_components(self, count: int) -> Split:
        """Which add nothing to the cumulant."""
        return self._replace(cumulants=np.pad(self.cumulants, (0, count)))


def whole_slots(samples: NDArray[np.complex64], slot: int) -> NDArray[np.complex64]:
    return samples[: len(samples) // slot * slot].reshape(-1, slot)


def band_moments(slots: NDArray[np.complex64], splits: Sequence[Split]) -> NDArray[np.float64]:
    """The power and the fourth cumulant in each split's band, as (slots, splits, 2)."""
    moments = np.empty((len(slots), len(splits), 2))
    for index, split in enumerate(splits):
        moments[:, index] = native.measure_band(slots, split.band.tolist())
    return moments


class Signatures:
    """Up to eight transmitters' spectra, and the floor under them, in `slot_spectra`'s units.

    The decoder switches `components` on and off, by default the spectra themselves. A transmitter
    that hops or fades has several: `owners` gives the transmitter of each, or -1 for one that is
    not reported. One with none was always on. With `free_gains`, the levels of the floor
    and the components are fitted in each slot. `crowded` says that more than eight were seen,
    or that the components ran out.
    """

    def __init__(
        self,
        spectra: ArrayLike,
        floor: ArrayLike,
        slot: int,
        *,
        components: ArrayLike | None = None,
        owners: Sequence[int] | None = None,
        splits: Sequence[Split] = (),
        free_gains: bool = False,
        crowded: bool = False,
    ) -> None:
        self.floor = _powers("floor", floor)
        if self.floor.ndim != 1 or not self.floor.astype(np.float32).all():
            raise ValueError("floor must be one positive power for each bin")
        check_slots(slot, self.bins)
        self.slot = int(slot)
        self.spectra = _rows("spectra", spectra, self.bins, MAX_TRANSMITTERS)
        self.components = _rows(
            "components", spectra if components is None else components, self.bins, MAX_COMPONENTS
        )
        self.owners = _owners(owners, len(self.components), len(self.spectra))
        if len(splits) > MAX_COMPONENTS:
            raise ValueError(f"there are {len(splits)} splits: at most {MAX_COMPONENTS} are usable")
        self.splits = tuple(_split(each, self.bins, len(self.components)) for each in splits)
        self.free_gains = _flag("free_gains", free_gains)
        self.crowded = _flag("crowded", crowded)
        self.always_on = ~np.isin(np.arange(len(self.spectra)), self.owners)

    @property
    def bins(self) -> int:
        return len(self.floor)

    def __repr__(self) -> str:
        count = f"{len(self.spectra)}{' of more' if self.crowded else ''}"
        return f"<Signatures: {count} transmitters, slot={self.slot}, bins={self.bins}>"

    def decode(self, x: ArrayLike) -> NDArray[np.bool_]:
        """Who is on in each whole slot of a capture, as (transmitters, slots).

        A transmitter is on if it fills half of the slot. Bad slots read all off.
        """
        spectra, moments = self._features(x)
        active = self._unpack(self._model().decode(spectra, moments))
        for m, evidence in self._absences(spectra, active):
            active[m] = on_with_hindsight(evidence)
        return active

    def decide(
        self, x: ArrayLike, previous: ArrayLike, doubt: NDArray[np.float64] | None = None
    ) -> NDArray[np.bool_]:
        """As `decode`, but without looking ahead, so a stream may be cut at any slot.

        `previous` has the decisions of the slot before x, one for each transmitter. In `doubt`,
        which starts as one 0 for each, evidence is gathered from call to call that one that was
        always on has ended. Without it, a single slot has to show that.
        """
        before = np.asarray(previous, bool)
        for name, values in (("previous", before), ("doubt", before if doubt is None else doubt)):
            if np.shape(values) != (len(self.spectra),):
                raise ValueError(
                    f"{name} has shape {np.shape(values)}: must be ({len(self.spectra)},)"
                )
        mask = sum(1 << int(m) for m in np.flatnonzero(before & ~self.always_on))
        spectra, moments = self._features(x)
        active = self._unpack(self._model().decide(spectra, moments, mask))
        for m, evidence in self._absences(spectra, active):
            gathered = evidence
            if doubt is not None and len(evidence):
                gathered = doubts(evidence, doubt[m])
                doubt[m] = gathered[-1]
            active[m] = (gathered <= CONVINCING) & np.isfinite(evidence)
        return active

    def save(self, path: storage.PathLike) -> None:
        fields = {
            "slot": self.slot,
            "floor": self.floor.tolist(),
            "spectra": self.spectra.tolist(),
            "components": self.components.tolist(),
            "owners": list(self.owners),
            "splits": [
                {"band": band.tolist(), "cumulants": cumulants.tolist(), "spread": spread}
                for band, cumulants, spread in self.splits
            ],
            "free_gains": self.free_gains,
            "crowded": self.crowded,
        }
        storage.save(path, "signatures", 1, fields)

    @classmethod
    def load(cls, path: storage.PathLike) -> Signatures:
        def build(fields: dict[str, Any]) -> Signatures:
            return cls(
                fields["spectra"],
                fields["floor"],
                fields["slot"],
                splits=[Split(*(each[key] for key in Split._fields)) for each in fields["splits"]],
                **{key: fields[key] for key in ("components", "owners", "free_gains", "crowded")},
            )

        return storage.load(path, "signatures", 1, build)

    def _model(self) -> Any:
        return native.ActivityModel(
            self._steady,
            self.components,
            self.owners,
            [(split.cumulants.tolist(), split.spread) for split in self.splits],
            self.free_gains,
        )

    def _features(self, x: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        samples = one_channel(x)
        moments = band_moments(whole_slots(samples, self.slot), self.splits)
        return slot_spectra(samples, self.slot, self.bins), moments

    def _unpack(self, masks: NDArray[np.uint8]) -> NDArray[np.bool_]:
        return (masks >> np.arange(len(self.spectra))[:, np.newaxis]) & 1 == 1

    def _absences(
        self, spectra: NDArray[Any], active: NDArray[np.bool_]
    ) -> Iterator[tuple[int, NDArray[np.float64]]]:
        """Each always-on transmitter, and the evidence in each slot that it has ended."""
        for m in np.flatnonzero(self.always_on).tolist():
            others = active[~self.always_on].T @ self.spectra[~self.always_on]
            yield m, evidence_of_absence(spectra, self.spectra[m], self._steady, others, self.slot)

    @property
    def _steady(self) -> NDArray[np.float64]:
        return self.floor + self.spectra[self.always_on].sum(axis=0)


def _powers(name: str, values: ArrayLike) -> NDArray[np.float64]:
    powers = np.array(values, float)
    if not np.all((powers >= 0) & (powers <= np.finfo(np.float32).max)):
        raise ValueError(f"{name} must be powers: finite, and not negative")
    powers.flags.writeable = False
    return powers


def _rows(name: str, values: ArrayLike, bins: int, most: int) -> NDArray[np.float64]:
    rows = _powers(name, values)
    if rows.shape == (0,):
        rows = rows.reshape(0, bins)
    if rows.ndim != 2 or rows.shape[1] != bins or len(rows) > most:
        raise ValueError(f"{name} has shape {rows.shape}: must be up to {most} rows of {bins} bins")
    return rows


def _owners(owners: Sequence[int] | None, components: int, transmitters: int) -> tuple[int, ...]:
    listed = list(range(components) if owners is None else owners)
    if len(listed) != components or any(each not in range(-1, transmitters) for each in listed):
        raise ValueError(
            f"owners={listed!r:.60}: must be a number from -1 to {transmitters - 1} for each of"
            f" the {components} components"
        )
    return tuple(map(int, listed))


def _split(split: Split, bins: int, components: int) -> Split:
    band, cumulants = np.array(split.band, bool), np.array(split.cumulants, float)
    if band.shape != (bins,) or not band.any():
        raise ValueError(f"a split's band must be {bins} flags, some of them set")
    if cumulants.shape != (components,) or not np.isfinite(cumulants).all():
        raise ValueError(f"a split's cumulants must be {components} finite numbers")
    if not 0 < split.spread < np.inf:
        raise ValueError(f"spread={split.spread}: must be positive and finite")
    return Split(band, cumulants, float(split.spread))


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name}={value!r:.60}: must be True or False")
    return bool(value)
