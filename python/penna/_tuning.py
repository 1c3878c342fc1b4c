"""Choosing a process grid by measurement."""

import ctypes
from collections.abc import Iterator, Mapping
from typing import Any

from . import _arguments as take
from . import _header as h
from ._library import c, struct
from ._team import Team

_KINDS = {
    "fft": h.OPERATION_FFT,
    "halo": h.OPERATION_HALO,
    "poisson": h.OPERATION_POISSON,
    "transpose": h.OPERATION_TRANSPOSE,
}


def operations(
    tune: Any, axis: int, layout: h.layout_options, periodic: tuple[int, ...]
) -> list[h.operation]:
    """The workload that the option `tune` stands for."""
    if not isinstance(tune, Mapping):
        has_halo = any(layout.halo_low) or any(layout.halo_high)
        tune = {"halo" if has_halo else "fft": 1} if take.flag("tune", tune) else {}

    def each() -> Iterator[h.operation]:
        for name, calls in tune.items():
            kind, weight = take.choice("a key of tune", name, _KINDS), take.positive(f"tune[{name!r}]", calls)
            members = {"kind": kind, "type": h.F64, "weight": weight, "arrays": h.ARRAYS_PLAIN}
            if kind == h.OPERATION_TRANSPOSE:
                for start, end in ((h.X, h.Y), (h.Y, h.Z), (h.Z, h.Y), (h.Y, h.X)):
                    yield struct(h.operation, to=end, **members, **{"from": start})
            else:
                halo = struct(h.halo_options, periodic=periodic) if kind == h.OPERATION_HALO else None
                yield struct(h.operation, from_layout=layout, halo=halo, **members, **{"from": axis})

    return list(each())


def choose_grid(team: Team, grid: h.grid_options, work: list[h.operation]) -> None:
    """Collective. Completes the grid's options."""
    workload = struct(h.workload, grid=grid, operations=(h.operation * len(work))(*work), count=len(work))
    found = struct(h.choice)
    team.check(c.penna_tune(team.pointer, ctypes.byref(workload), None, ctypes.byref(found)))
    grid.ranks, grid.rank_order = found.ranks, found.rank_order
