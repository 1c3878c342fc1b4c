"""The C library, which lies in the extension module."""

import ctypes
from typing import Any, TypeVar

from mpi4py import MPI

from . import _header as h
from . import _native
from ._errors import ArgumentError, Error, ExternalError, NoMemoryError, TimedOutError, UnsupportedError

Struct = TypeVar("Struct", bound=ctypes.Structure)

_ERRORS = {
    h.INVALID_ARGUMENT: ArgumentError,
    h.MISMATCH: ArgumentError,
    h.BUSY: ArgumentError,
    h.NO_MEMORY: NoMemoryError,
    h.UNSUPPORTED: UnsupportedError,
    h.SYSTEM_ERROR: ExternalError,
    h.TIMED_OUT: TimedOutError,
}


def _mpi_of(module: ctypes.CDLL) -> tuple[int | None, str]:
    """An address in the MPI library that a module was linked with, and that library's name."""
    text = ctypes.create_string_buffer(1 << 16)
    module.MPI_Get_library_version(text, ctypes.byref(ctypes.c_int()))
    name = text.value.decode(errors="replace").partition("\n")[0].partition(",")[0]
    return ctypes.cast(module.MPI_Get_library_version, ctypes.c_void_p).value, " ".join(name.split())


def _load() -> Any:
    library = ctypes.CDLL(_native.__file__)
    ours, theirs = _mpi_of(library), _mpi_of(ctypes.CDLL(MPI.__file__))
    if ours[0] != theirs[0]:
        raise ImportError(
            f"penna was built with one MPI library ({ours[1]}), and mpi4py has loaded another ({theirs[1]}). "
            "Install both with the same one: MPICC=/path/to/mpicc pip install --force-reinstall "
            "--no-cache-dir --no-binary mpi4py mpi4py /path/to/penna"
        )
    for name, (result, *parameters) in h.PROTOTYPES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, parameters
        function.address = ctypes.cast(function, ctypes.c_void_p).value
    return library


c = _load()


def failure(status: int) -> Error:
    """The exception for this thread's last call."""
    return _ERRORS.get(status, Error)(c.penna_error_message().decode(errors="replace"))


def check(status: int) -> None:
    """For a local call."""
    if status:
        raise failure(status)


def struct(kind: type[Struct], /, **members: Any) -> Struct:
    """One of the structs that start with their size. It keeps alive the arrays that it points to."""
    made = kind(size=ctypes.sizeof(kind))
    for name, value in members.items():
        if isinstance(value, ctypes.Structure):
            value = ctypes.pointer(value)
        if isinstance(value, ctypes.Array | ctypes._Pointer):
            value = ctypes.cast(value, ctypes.c_void_p)
        setattr(made, name, value)
    return made
