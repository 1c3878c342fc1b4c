"""The context, from which everything else is made."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from types import TracebackType
from typing import Any

from mpi4py import MPI

from . import _arguments as take
from . import _header as h
from . import _tuning
from ._arguments import DType
from ._arrays import Shape
from ._errors import ArgumentError
from ._files import File
from ._layout import Grid, Layout, PerAxis, PerSide, layout_options, pencils
from ._library import c, check, struct
from ._particles import Scatter
from ._team import Team

_DEVICES = {"cpu": h.MEMORY_HOST, "cuda": h.MEMORY_CUDA}


def _shape(shape: Any) -> Shape:
    if not hasattr(shape, "__len__") or len(shape) not in (2, 3):
        raise ValueError(f"shape is {shape!r}, and must have two or three axes")
    return tuple(take.integer(f"shape[{i}]", cells, 1, 2**62) for i, cells in enumerate(shape))


def _periodic(periodic: Any, axes: int) -> tuple[bool, ...]:
    return tuple(map(bool, take.per_axis("periodic", periodic, axes, take.flag, 0)[:axes][::-1]))


def _rows_and_columns(ranks: Any, axes: int) -> tuple[int, int]:
    """C divides the slower of two axes over its columns."""
    given = [None] * (axes - 1) if ranks is None else list(ranks) if take.is_sequence(ranks) else [ranks]
    if len(given) != axes - 1:
        raise ValueError(f"ranks is {ranks!r}, and must have a number for each of {axes - 1} divided axes")
    parts = [0 if each is None else take.integer("a number of ranks", each, 1) for each in given]
    return parts[-1], parts[0] if axes == 3 else 1


class Context:
    """The ranks of a communicator, which is by default `MPI.COMM_WORLD`, and where their arrays live.

    | Argument | Is |
    |---|---|
    | `device` | "cpu", or "cuda" for the GPU that is current |
    | `check_calls` | whether each call begins with a reduction, by which all ranks hear of any rank's mistake |
    | `timeout` | the seconds to wait for a silent rank; by default `PENNA_TIMEOUT` |
    | `heap_limit` | the most bytes that a rank's heap may hold; by default `PENNA_HEAP_LIMIT` |

    It has the attributes `comm`, `rank`, `size` and `device`. Close it, or use it in a `with` block.
    """  # noqa: E501

    def __init__(
        self,
        comm: MPI.Comm | None = None,
        *,
        device: str = "cpu",
        check_calls: bool = True,
        timeout: float | None = None,
        heap_limit: int | None = None,
    ) -> None:
        comm = MPI.COMM_WORLD if comm is None else comm
        if not MPI.Is_initialized() or MPI.Is_finalized():
            raise ArgumentError("MPI is not running")
        if not isinstance(comm, MPI.Comm) or comm == MPI.COMM_NULL or comm.Is_inter():
            raise ArgumentError(f"comm is {comm!r}, and must be one of mpi4py's intracommunicators")
        options, mistakes = struct(h.context_options), []
        try:
            options.memory = take.choice("device", str(device), _DEVICES)
            options.check_calls = take.flag("check_calls", check_calls)
            options.timeout = 0 if timeout is None else take.positive("timeout", timeout)
            options.heap_limit = 0 if heap_limit is None else take.integer("heap_limit", heap_limit, 1, 2**62)
        except (TypeError, ValueError) as error:
            mistakes = [f"on rank {comm.rank}: Context: {error}"]
        if mistakes := comm.allreduce(mistakes):
            raise ArgumentError(mistakes[0])
        self._team = Team(comm, options)
        self.comm, self.device = comm, str(device)
        self.rank, self.size = self._team.rank, self._team.size

    def __enter__(self) -> "Context":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if self._team.is_shared(error):  # otherwise it would wait for the others, with the error unseen
            self.close()
        self._team.is_exiting = isinstance(error, SystemExit)

    def close(self) -> None:
        """Waits for work in flight, and releases every layout, plan and file. Arrays stay valid."""
        self._team.close()

    def pencils(
        self,
        shape: Sequence[int],
        *,
        axis: int = -1,
        halo: PerSide[int] = 0,
        periodic: PerAxis[bool] = False,
        ranks: int | Sequence[int | None] | None = None,
        tune: bool | Mapping[str, float] = False,
    ) -> Layout:
        """Divides an array of two or three axes, so that each rank has all of one `axis`.

        | Option | Is |
        |---|---|
        | `halo` | the cells around a rank's own: one width, or one or a pair for each axis |
        | `periodic` | whether halos and particles wrap around: one flag, or one for each axis |
        | `ranks` | the parts along each of the other axes, in their order; Penna chooses any that is None |
        | `tune` | whether to choose the process grid, and then each plan's backend, by measurement |

        `tune=True` chooses the grid for halo updates if there is a halo, and otherwise for FFTs. A mapping gives
        a step's calls of each of "fft", "halo", "poisson" and "transpose", which is a cycle of four.
        """  # noqa: E501
        team = self._team
        with team.agreeing("pencils"):
            shape = _shape(shape)
            axes, wraps = len(shape), _periodic(periodic, len(shape))
            whole, options = take.axis_number("axis", axis, axes), layout_options(halo, axes)
            grid = struct(h.grid_options, dims=(*shape[::-1], 1)[:3], ranks=_rows_and_columns(ranks, axes))
            work = _tuning.operations(tune, whole, options, (*wraps[::-1], False)[:3])
        team.agree(f"pencils of {axes} axes, periodic={wraps}, tune={bool(work)}")
        if work and axes == 3:
            _tuning.choose_grid(team, grid, work)
        handle = team.create(
            c.penna_grid_create, team.pointer, ctypes.byref(grid), destroy=c.penna_grid_destroy
        )
        info = struct(h.grid_info)
        check(c.penna_grid_query(handle.pointer, ctypes.byref(info)))
        return pencils(
            team, Grid(handle, tuple(info.ranks[: axes - 1])[::-1]), whole, options, wraps, bool(work)
        )

    def bricks(
        self,
        shape: Sequence[int],
        slices: Sequence[slice],
        *,
        halo: PerSide[int] = 0,
        periodic: PerAxis[bool] = False,
    ) -> Layout:
        """Any other division: this rank has `whole[slices]`. The ranks must have every cell exactly once."""
        with self._team.agreeing("bricks"):
            shape = _shape(shape)
            options, wraps = layout_options(halo, len(shape)), _periodic(periodic, len(shape))
            if len(slices) != len(shape) or any(
                not isinstance(s, slice) or s.step not in (None, 1) for s in slices
            ):
                raise ValueError(f"slices is {slices!r}, and must have a slice with no step for each axis")
            cells = [range(length)[own] for length, own in zip(shape, slices, strict=True)]
        self._team.agree(f"bricks of {len(shape)} axes, periodic={wraps}")
        handle = self._team.brick(
            shape, tuple(slice(own.start, own.start + len(own)) for own in cells), options
        )
        return Layout(self._team, handle, wraps, None, False)

    def scatter(
        self,
        dtype: DType = "f8",
        *,
        components: int | None = None,
        fields: int = 1,
        backend: str | None = None,
    ) -> Scatter:
        """Plans an exchange by index lists, of up to so many `fields` in a call. An array has one axis or,
        with `components`, a second of that length."""
        return Scatter(self._team, dtype, components, fields, backend)

    def open(
        self,
        path: str | os.PathLike[str],
        mode: str = "r",
        *,
        raw: bool = False,
        background: bool = False,
        compression: int = 0,
        serial: bool = False,
        xdmf: bool = True,
        origin: Sequence[float] | float = 0.0,
        spacing: Sequence[float] | float = 1.0,
        series: str | os.PathLike[str] | None = None,
    ) -> File:
        """Opens an HDF5 file to read, or with the mode "w" begins a new one.

        | Option | Is |
        |---|---|
        | `raw` | bare numbers, not HDF5 |
        | `background` | writes return once the array is copied aside, and closing waits for them |
        | `compression` | from 1, the fastest, to 9 |
        | `serial` | only rank 0 touches the file |
        | `xdmf`, `origin`, `spacing` | whether ParaView gets a file beside it, and where that puts the cells |
        | `series` | an XDMF file for the whole run, which gains this file at its attribute "time" |
        """  # noqa: E501
        with self._team.agreeing("open"):
            name = take.text("path", path)
            take.choice("mode", mode, {"r": None, "w": None})
            options = struct(
                h.file_options,
                serial=take.flag("serial", serial),
                compression=take.integer("compression", compression, 0, 9),
                no_xdmf=not take.flag("xdmf", xdmf),
                origin=_of_cells("origin", origin, take.real),
                spacing=_of_cells("spacing", spacing, take.positive),
                raw=take.flag("raw", raw),
                background=take.flag("background", background),
                series=take.optional_text("series", series),
            )
        return File(self._team, name, mode, options)

    def synchronize(self) -> None:
        """Waits for Penna's work, and raises on every rank the first error that any rank's call has met since
        the last time. On a GPU, or without `check_calls`, that is how other ranks hear of one."""
        self._team.check(c.penna_context_synchronize(self._team.context(), None))

    @property
    def heap_used(self) -> int:
        """The bytes of this rank's heap that are in use."""
        return int(self._team.info().heap_used)


def _of_cells(name: str, value: Any, convert: Any) -> tuple[float, ...]:
    axes = 2 if take.is_sequence(value) and len(value) == 2 else 3
    return take.per_axis(name, value, axes, convert, 0.0)
