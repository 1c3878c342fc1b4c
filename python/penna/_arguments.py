"""Turns arguments into C's. Python lists axes with the fastest last, and C with the fastest first.

ctypes would cut a number or a string short without a word, so each is checked here.
"""

import ctypes
import numbers
import operator
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from . import _header as h

T = TypeVar("T")

DType = Any  # what numpy.dtype() takes, or a torch.dtype

NUMBERS: dict[np.dtype[Any], int] = {
    np.dtype("f4"): h.F32,
    np.dtype("f8"): h.F64,
    np.dtype("c8"): h.C64,
    np.dtype("c16"): h.C128,
    np.dtype("i4"): h.I32,
    np.dtype("i8"): h.I64,
}
DTYPES = {number: dtype for dtype, number in NUMBERS.items()}


def integer(name: str, value: Any, least: int = 0, most: int = 2**31 - 1) -> int:
    if not hasattr(value, "__index__") or not least <= operator.index(value) <= most:
        raise ValueError(f"{name} is {value!r}, and must be an integer from {least} to {most}")
    return operator.index(value)


def real(name: str, value: Any) -> float:
    if isinstance(value, str | bytes) or not hasattr(value, "__float__") or np.iscomplexobj(value):
        raise ValueError(f"{name} is {value!r}, and must be a real number")
    return float(value)


def positive(name: str, value: Any) -> float:
    """For a member in which C would take 0 for the default."""
    if not real(name, value) > 0:
        raise ValueError(f"{name} is {value!r}, and must be positive")
    return float(value)


def flag(name: str, value: Any) -> int:
    if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
        raise ValueError(f"{name} is {value!r}, and must be True or False")
    return int(value)


def text(name: str, value: Any) -> bytes:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise ValueError(f"{name} is {value!r}, and must be a string with no NUL")
    return os.fsencode(value)


def optional_text(name: str, value: Any) -> bytes | None:
    return None if value is None else text(name, value)


def choice(name: str, value: Any, choices: Mapping[Any, T]) -> T:
    if not isinstance(value, str | None) or value not in choices:
        raise ValueError(f"{name} is {value!r}, and must be one of {', '.join(map(repr, choices))}")
    return choices[value]


def is_sequence(value: Any) -> bool:
    return isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def per_axis(name: str, value: Any, axes: int, convert: Callable[[str, Any], T], rest: T) -> tuple[T, ...]:
    """Three values in x, y, z order, from one for all axes or one for each. A 2D array's z gets `rest`."""
    if not is_sequence(value):
        return (convert(name, value),) * axes + (rest,) * (3 - axes)
    if len(value) != axes:
        raise ValueError(f"{name} has {len(value)} items, and the array {axes} axes")
    return tuple(convert(f"{name}[{i}]", value[i]) for i in reversed(range(axes))) + (rest,) * (3 - axes)


def both_sides(convert: Callable[[str, Any], T]) -> Callable[[str, Any], tuple[T, T]]:
    """Takes one value for both sides of an axis, or a pair of the low and the high."""

    def pair(name: str, value: Any) -> tuple[T, T]:
        if not is_sequence(value):
            return convert(name, value), convert(name, value)
        if len(value) != 2:
            raise ValueError(f"{name} is {value!r}, and must be one value, or a pair for the two sides")
        return convert(f"{name}[0]", value[0]), convert(f"{name}[1]", value[1])

    return pair


def lengths(value: Any, axes: int) -> tuple[float, ...]:
    return per_axis("lengths", value, axes, lambda n, v: 0.0 if v is None else positive(n, v), 0.0)


def axis_number(name: str, value: Any, axes: int) -> int:
    """C's number for one of NumPy's axes."""
    return axes - 1 - integer(name, value, -axes, axes - 1) % axes


def dtype_of(value: DType) -> np.dtype[Any]:
    if type(value).__module__ == "torch":
        value = str(value).removeprefix("torch.")
    dtype = np.dtype(value) if value is not None else None
    if dtype is None or dtype.kind not in "biufc" or not dtype.isnative:
        raise ValueError(f"dtype is {value!r}, and must be a type of number in this machine's byte order")
    return dtype


def number_type(dtype: np.dtype[Any], kinds: str = "fci") -> int:
    """C's type for numbers that Penna computes with."""
    if dtype not in NUMBERS or dtype.kind not in kinds:
        names = ", ".join(each.name for each in NUMBERS if each.kind in kinds)
        raise ValueError(f"dtype is {dtype}, and must be one of {names}")
    return NUMBERS[dtype]


def cell_type(dtype: np.dtype[Any]) -> int:
    """C's type for cells that Penna only moves."""
    return NUMBERS.get(dtype, dtype.itemsize)


def wire_type(value: DType) -> int:
    if value is None:
        return 0
    return number_type(np.finfo(dtype_of(value)).dtype, "f")


def host_array(name: str, values: Any, dtype: str) -> np.ndarray[Any, Any]:
    """A short list of numbers for a set-up call, from anything that NumPy can read."""
    given = np.asarray(values)
    made = given.astype(dtype, order="C", casting="same_kind" if given.size else "unsafe")
    if made.dtype.kind == "i" and not np.array_equal(made, given):
        raise ValueError(f"{name} has a number that does not fit {made.dtype}")
    return made


def pointers(addresses: Sequence[int]) -> ctypes.Array[ctypes.c_void_p]:
    return (ctypes.c_void_p * len(addresses))(*addresses)
