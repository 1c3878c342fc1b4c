"""HDF5 and raw files."""

import ctypes
import math
import os
from types import EllipsisType, TracebackType
from typing import Any

import numpy as np

from . import _arguments as take
from . import _header as h
from ._arguments import DType
from ._arrays import Array, Shape, describe, library_of
from ._layout import Layout
from ._library import c, struct
from ._team import Team

Part = int | slice | tuple[int | slice | EllipsisType, ...] | None


def _select(options: h.dataset_options, part: list[Any], shape: Shape) -> None:
    """Sets the start, count and step of each axis. An integer takes one cell."""
    for axis, (index, length) in enumerate(zip(reversed(part), reversed(shape), strict=True)):
        cells = range(length)[index]
        cells = cells if isinstance(cells, range) else range(cells, cells + 1)
        if not cells or cells.step < 0:
            raise ValueError(f"part has {index}, and must take some of {length} cells, in rising order")
        options.start[axis], options.count[axis] = cells.start, len(cells)
        options.step[axis] = min(cells.step, length)


def _complete(part: Part, shape: Shape) -> list[Any]:
    given: list[Any] = list(part) if isinstance(part, tuple) else [part]
    if len(given) > len(shape):
        raise ValueError(f"part has {len(given)} indices, for the shape {shape}")
    missing = [slice(None)] * (len(shape) - len(given))
    if Ellipsis not in given:
        return given + missing
    place = given.index(Ellipsis)
    return [*given[:place], slice(None), *missing, *given[place + 1 :]]


def _select_stored(options: h.dataset_options, part: Part, shape: Shape) -> None:
    """Integers before the slices choose along outer axes, and those after along inner ones."""
    given = _complete(part, shape)
    sliced = [i for i, index in enumerate(given) if isinstance(index, slice)]
    if not 1 <= len(sliced) <= 3 or sliced[-1] - sliced[0] >= len(sliced):
        raise ValueError("part must have from one to three slices, with no integer between them")
    first, end = sliced[0], sliced[-1] + 1
    _select(options, given[first:end], shape[first:end])
    options.outer_axes, options.inner_axes = first, len(shape) - end
    for i, axis in enumerate([*range(first), *range(end, len(shape))]):
        options.index[i] = range(shape[axis])[given[axis]]


def _stored(dtype: DType) -> int:
    return 0 if dtype is None else take.number_type(take.dtype_of(dtype))


class File:
    """An HDF5 or raw file, from `Context.open`. A new one takes the place of the old only when it is closed,
    as at the end of a `with` block. After an exception there, the old one stays."""

    def __init__(self, team: Team, path: bytes, mode: str, options: h.file_options) -> None:
        self._team, self._is_raw = team, bool(options.raw)
        made = ctypes.c_void_p()
        function = c.penna_file_create if mode == "w" else c.penna_file_open
        team.check(function(team.context(), path, ctypes.byref(options), ctypes.byref(made)))
        self._file = made.value or 0
        if mode == "w":
            team.unclosed[self._file] = os.fsdecode(path)

    def __enter__(self) -> "File":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is None:
            self.close()
        elif self._team.is_shared(error):
            self.discard()

    def close(self) -> None:
        """Puts a file that was being written on the disk, and in its place."""
        self._end(c.penna_file_close)

    def discard(self) -> None:
        """Closes the file, and drops what was written."""
        self._end(c.penna_file_discard)

    def write(
        self, name: str, layout: Layout, array: Array, *, part: Part = None, stored: DType = None
    ) -> None:
        """Writes the interior of an array as a dataset.

        `part` takes some cells of the whole array, as `numpy.s_[17, :, ::4]` does, but drops no axis.
        `stored="f4"` writes doubles as floats.
        """
        with self._team.agreeing("write"):
            array = library_of(array).detach(array)
            dtype = self._check(layout)._dtype_of(array)
            options = struct(h.dataset_options, stored=_stored(stored))
            if part is not None:
                _select(options, _complete(part, layout.global_shape), layout.global_shape)
            address = layout._fields(dtype).address("the array", array, False)
            arguments = self._named(name), layout._handle.pointer, take.number_type(dtype), address
        self._call(c.penna_file_write_part, *arguments, ctypes.byref(options))

    def read(
        self,
        name: str,
        layout: Layout,
        dtype: DType = None,
        *,
        out: Array | None = None,
        part: Part = None,
        stored: DType = None,
        convert: bool = False,
        library: str | None = None,
    ) -> Array:
        """Reads a dataset into the interior of `out`, or of a new array, which is by default of its own type.

        `part` indexes the dataset as it is stored, such as `numpy.s_[-1, :, :, :]` for the last time of
        four axes. Penna stores a 2D array as (1, ny, nx). `convert` allows a conversion that may lose
        digits. A raw file needs `dtype` or `out`, and `stored` if it has the other precision.
        """
        info = self._inspect(name, needed=not self._is_raw)
        with self._team.agreeing("read"):
            options = struct(h.dataset_options, stored=_stored(stored), convert=take.flag("convert", convert))
            if part is not None:
                if self._is_raw:
                    raise ValueError("a raw file's fields are read whole")
                _select_stored(options, part, tuple(info.shape[: info.axes]))
            if out is not None and dtype is None:
                dtype = describe("out", out, self._team.device, True)[2]
            fields = self._check(layout)._fields(self._dtype(dtype, info))
            out = fields.new(self._team.library(library)) if out is None else out
            number, address = take.number_type(fields.dtype), fields.address("out", out, True)
            arguments = self._named(name), layout._handle.pointer, number, address
        self._call(c.penna_file_read_part, *arguments, ctypes.byref(options))
        return out

    def shape(self, name: str) -> Shape:
        """The shape of a dataset, as it is stored."""
        info = self._inspect(name)
        return tuple(info.shape[: info.axes])

    def write_rows(self, name: str, rows: Array, *, stored: DType = None) -> None:
        """Writes each rank's array of one axis, in the order of rank. It may be empty, or a column such as
        `positions[:, 0]`."""
        with self._team.agreeing("write_rows"):
            rows = library_of(rows).contiguous(rows)
            address, shape, dtype = describe("rows", rows, self._team.device, False)
            if len(shape) != 1:
                raise ValueError(f"rows has the shape {shape}, and may have only one axis")
            options = struct(h.dataset_options, stored=_stored(stored))
            arguments = self._named(name), take.number_type(dtype), shape[0], address
        self._call(c.penna_file_write_rows, *arguments, ctypes.byref(options))

    def read_rows(
        self,
        name: str,
        rows: slice | None = None,
        dtype: DType = None,
        *,
        column: int | None = None,
        library: str | None = None,
    ) -> Array:
        """Reads any range of rows on each rank; by default, an even share. A raw file needs `rows` and
        `dtype`, and another tool's dataset of two axes needs a `column`."""
        team, info = self._team, self._inspect(name, needed=not self._is_raw)
        with team.agreeing("read_rows"):
            options, shape = struct(h.dataset_options), info.shape[: info.axes]
            if column is not None:
                options.inner_axes, options.index[0] = 1, range(shape.pop())[column]
            elif sum(length > 1 for length in shape) > 1:
                raise ValueError(f"the dataset has the shape {tuple(shape)}: give column")
            total = 2**62 if self._is_raw else math.prod(shape)
            if self._is_raw and (rows is None or rows.stop is None or min(rows.start or 0, rows.stop) < 0):
                raise ValueError("a raw file needs rows, with their stop")
            share = slice(total * team.rank // team.size, total * (team.rank + 1) // team.size)
            wanted = range(total)[share if rows is None else rows]
            if not isinstance(wanted, range) or wanted.step != 1:
                raise ValueError(f"rows is {rows!r}, and must be a slice with no step")
            dtype = self._dtype(dtype, info)
            out = team.library(library).empty((len(wanted),), dtype, team.device)
            address = describe("rows", out, team.device, False)[0]
            arguments = self._named(name), take.number_type(dtype), wanted.start, len(wanted), address
        self._call(c.penna_file_read_rows, *arguments, ctypes.byref(options))
        return out

    def write_attribute(self, name: str, value: Any) -> None:
        """Writes rank 0's number, list of numbers or string. "u/time" is an attribute of the dataset u."""
        with self._team.agreeing("write_attribute"):
            arguments: tuple[Any, ...]
            if isinstance(value, str):
                function, arguments = c.penna_file_write_text, (self._named(name), take.text("value", value))
            else:
                numbers = np.array(value, order="C")
                numbers = numbers.astype("i4") if numbers.dtype.kind == "b" else numbers
                if numbers.ndim > 1:
                    raise ValueError(f"value has the shape {numbers.shape}, and may have one axis at most")
                function = c.penna_file_write_numbers if numbers.ndim else c.penna_file_write_attribute
                count = (numbers.size,) if numbers.ndim else ()
                arguments = self._named(name), take.number_type(numbers.dtype), *count, numbers.ctypes.data
        self._call(function, *arguments)

    def read_attribute(self, name: str, dtype: DType, *, count: int | None = None) -> Any:
        """Reads an attribute on every rank: a string if `dtype` is `str`, a number if there is one, and
        otherwise a NumPy array. With `count` it is an array of so many; a raw file needs that for one."""
        with self._team.agreeing("read_attribute"):
            key, size = (
                self._named(name),
                ctypes.c_int64(1 if count is None else take.integer("count", count)),
            )
            number = 0 if dtype is str else take.number_type(take.dtype_of(dtype))
        if dtype is str:
            self._call(c.penna_file_read_text, key, 0, None, ctypes.byref(size))
            text = ctypes.create_string_buffer(size.value + 1)
            self._call(c.penna_file_read_text, key, len(text), text, None)
            return text.value.decode(errors="surrogateescape")
        if count is None and not self._is_raw:
            self._call(c.penna_file_read_numbers, key, number, 0, None, ctypes.byref(size))
        values = np.empty(size.value, take.DTYPES[number])
        self._call(c.penna_file_read_numbers, key, number, values.size, values.ctypes.data, None)
        return values.item() if count is None and values.size == 1 else values

    def write_coordinates(self, axis: int, values: Any) -> None:
        """Stretches an axis for ParaView. It counts from the end: -1 is x, -2 is y and -3 is z."""
        with self._team.agreeing("write_coordinates"):
            number = -1 - take.integer("axis", axis, -3, -1)
            positions = take.host_array("values", values, "f8")
        self._call(c.penna_file_write_coordinates, number, positions.size, positions.ctypes.data)

    def seek(self, offset: int) -> None:
        """Has the next call on a raw file read or write so many bytes from its start."""
        with self._team.agreeing("seek"):
            offset = take.integer("offset", offset, 0, 2**63 - 1)
        self._call(c.penna_file_seek, offset)

    def _named(self, name: str) -> bytes:
        return take.text("name", name)

    def _check(self, layout: Layout) -> Layout:
        if not isinstance(layout, Layout) or layout._team is not self._team:
            raise ValueError("the second argument must be a layout of the file's context")
        return layout

    def _call(self, function: Any, *arguments: Any) -> None:
        if not self._file:
            self._team.refuse("the file", ValueError("it is closed"))
        self._team.check(function(self._file, *arguments))

    def _inspect(self, name: str, needed: bool = True) -> h.dataset_info:
        info = struct(h.dataset_info)
        with self._team.agreeing("a dataset's name"):
            key = self._named(name)
        if needed:
            self._call(c.penna_file_inspect, key, ctypes.byref(info))
        return info

    def _dtype(self, given: DType, info: h.dataset_info) -> np.dtype[Any]:
        if given is None and info.type not in take.DTYPES:
            raise ValueError("the file does not tell which type of number to read: give dtype")
        return take.DTYPES[info.type] if given is None else take.dtype_of(given)

    def _end(self, function: Any) -> None:
        if self._file:
            self._team.agree("closing a file")
            file, self._file = self._file, 0
            self._team.unclosed.pop(file, None)
            self._team.check(function(file))
