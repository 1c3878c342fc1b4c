"""A C context: the agreements of its ranks, and the lifetimes of what is made from it."""

import atexit
import contextlib
import ctypes
import functools
import math
import sys
import weakref
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np
from mpi4py import MPI

from . import _header as h
from . import _native
from ._arguments import choice
from ._arrays import HOST, LIBRARIES, Array, Block, Library, Shape
from ._errors import ArgumentError, Error
from ._library import c, check, failure, struct


class Handle:
    """A C object. Once no rank refers to it, the next call that makes another destroys it."""

    def __init__(self, pointer: int, keeps: object = None) -> None:
        self.pointer, self.keeps = pointer, keeps


class Team:
    """Nothing here runs in a finaliser, since ranks collect their garbage at different times."""

    def __init__(self, comm: MPI.Comm, options: h.context_options) -> None:
        status, self.pointer, self.device = _native.create_context(comm.py2f(), ctypes.addressof(options))
        check(status)
        self.checks_calls = bool(options.check_calls)
        info = self.info()
        self.rank: int = info.rank
        self.size: int = info.ranks
        self.is_exiting = False  # this rank has left the `with` block by sys.exit()
        self.in_flight: dict[Handle, list[Array]] = {}  # the arrays of each plan that has been started
        self.unclosed: dict[int, str] = {}  # the paths of files that are being written
        self._owned: list[tuple[weakref.ref[Handle], Callable[[], int]]] = []
        self._heap: weakref.WeakSet[Handle] = weakref.WeakSet()
        _open.add(self)

    def context(self) -> int:
        if not self.pointer:
            raise ArgumentError("the context is closed")
        return self.pointer

    def info(self) -> h.context_info:
        info = struct(h.context_info)
        check(c.penna_context_query(self.context(), ctypes.byref(info)))
        return info

    def library(self, name: str | None) -> Library:
        usual = "numpy" if self.device == HOST else "cupy"
        return choice("library", name or usual, {each: LIBRARIES[each] for each in (usual, "torch")})()

    def stream(self, library: Library) -> int:
        return 0 if self.device == HOST else library.stream(self.device)

    def check(self, status: int) -> None:
        """For a call that gives every rank the same status."""
        if status:
            raise self._shared(status)

    def refuse(self, call: str, cause: Exception) -> NoReturn:
        """Takes the place of the agreement with which the other ranks begin their call."""
        status = h.NO_MEMORY if isinstance(cause, MemoryError) else h.INVALID_ARGUMENT
        message = f"{call}: {cause}".replace("\0", " ").encode(errors="replace").decode()
        raise self._shared(_native.agree(self.context(), call, status, message)) from None

    @contextlib.contextmanager
    def agreeing(self, call: str) -> Iterator[None]:
        """Collective. An exception that the block raises on any rank becomes one on all."""
        self.context()
        try:
            yield
        except Exception as error:
            self.refuse(call, error)
        self.agree(call)

    def agree(self, call: str) -> None:
        self.check(_native.agree(self.context(), call, h.OK, ""))

    def create(self, function: Any, *arguments: Any, destroy: Callable[[int], int]) -> Handle:
        """Collective, after an agreement. The function's last parameter takes what it makes."""
        self._collect()
        made = ctypes.c_void_p()
        self.check(function(*arguments, ctypes.byref(made)))
        handle = Handle(made.value or 0)
        self._owned.append((weakref.ref(handle), functools.partial(destroy, handle.pointer)))
        return handle

    def brick(self, shape: Shape, slices: tuple[slice, ...], options: h.layout_options | None) -> Handle:
        """Collective, after an agreement. The slices have their starts and stops."""
        rows = shape, [own.start for own in slices], [own.stop - own.start for own in slices]
        box = [
            (ctypes.c_int64 * 3)(*[*row[::-1], rest][:3]) for row, rest in zip(rows, (1, 0, 1), strict=True)
        ]
        given = options and ctypes.byref(options)
        return self.create(c.penna_layout_brick, self.pointer, *box, given, destroy=c.penna_layout_destroy)

    def allocate(self, library: Library, shape: Shape, dtype: np.dtype[Any]) -> Array:
        """Collective, after an agreement."""
        size = min(math.prod(shape) * dtype.itemsize, sys.maxsize)
        free = functools.partial(c.penna_free, self.pointer)
        handle = self.create(c.penna_alloc, self.pointer, size, destroy=free)
        self._heap.add(handle)
        return library.wrap(Block(handle, handle.pointer, shape, dtype, self.device), self.device)

    def close(self) -> None:
        if not self.pointer:
            return
        if MPI.Is_finalized():
            raise ArgumentError("MPI has been finalised: close the context before that")
        arrays = list(self._heap)
        segments = [_native.keep_segment(self.pointer, array.pointer) for array in arrays]
        for array in arrays:
            array.keeps = segments
        pointer, self.pointer = self.pointer, 0
        _open.remove(self)
        status = c.penna_context_destroy(pointer)
        if status:
            _never_freed.append(self.in_flight)
        self.in_flight = {}
        self.check(status)

    def is_shared(self, error: BaseException | None) -> bool:
        """Whether all ranks can be taken to leave a `with` block, if this one leaves it by that exception."""
        if isinstance(error, SystemExit):
            return not error.code
        return error is None or (isinstance(error, Error) and error._team == id(self))

    def call_failed(self, status: int, arrays: object) -> Error:
        """The exception of an execution call."""
        error = failure(status)
        if c.penna_context_status(self.pointer):
            _never_freed.append(arrays)
        elif self.checks_calls and status in (h.INVALID_ARGUMENT, h.MISMATCH, h.BUSY):
            _native.forget_failure(self.pointer)
            error._team = id(self)
        return error

    def _shared(self, status: int) -> Error:
        error = failure(status)
        error._team = id(self)
        return error

    def _collect(self) -> None:
        unused = bytearray(handle() is None for handle, _ in self._owned)
        if unused:
            self.check(_native.intersect(self.pointer, unused))
        for index in reversed(range(len(unused))):
            if unused[index]:
                self.check(self._owned.pop(index)[1]())


_open: set[Team] = set()
_never_freed: list[object] = []  # arrays of calls that failed for good, which a slow peer may still reach


@atexit.register
def _end_the_job() -> None:
    """A rank that dies of an exception would otherwise wait in MPI_Finalize, and the others for it."""
    for path in (path for team in _open if team.rank == 0 for path in team.unclosed.values()):
        print(f"penna: warning: {path} was never closed, and so was not written", file=sys.stderr)
    has_died = hasattr(sys, "last_value") and not hasattr(sys, "ps1")
    if any(team.size > 1 and (has_died or team.is_exiting) for team in _open) and not MPI.Is_finalized():
        sys.stdout.flush()
        sys.stderr.flush()
        MPI.COMM_WORLD.Abort(1)
