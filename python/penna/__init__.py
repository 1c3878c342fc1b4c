"""Transposes, halo updates and FFTs of arrays that are divided among MPI ranks, on GPUs and CPUs.

These rules hold for every call.

- All ranks make it, in the same order, unless it says that it is local. Reading an attribute is local.
- Axes are in NumPy's order, with the fastest last.
- An array is NumPy's, CuPy's or PyTorch's, and is contiguous. Plans use it where it lies. On a GPU, a call
  is ordered on its library's current stream.
- Transposes, halos and FFTs take several fields at once, as a list of arrays or a stack along leading axes.
- Without `out`, a result is a new array of the input's library, whose halo is zero.
- An `Error` is raised on every rank.

In the signatures, `PerAxis` is one value for all axes, or one for each. `PerSide` is the same, but an axis
may have a pair for its low and high sides. `DType` is what `numpy.dtype` takes, or a `torch.dtype`. `Array`
and `A` are arrays of any of the three libraries.
"""

from ._context import Context
from ._errors import ArgumentError, Error, ExternalError, NoMemoryError, TimedOutError, UnsupportedError
from ._exchanges import Halo, Transpose, Wall
from ._fft import FFT
from ._files import File
from ._layout import Layout
from ._library import c as _c
from ._particles import Domain, IndexList, Scatter
from ._plan import Choice, Plan
from ._pointwise import Operation, Pointwise
from ._solvers import Poisson, Tridiagonal

__version__: str = _c.penna_version().decode()

__all__ = [  # noqa: RUF022, since the reference has them in this order
    "Context",
    "Layout",
    "Plan",
    "Choice",
    "Transpose",
    "Halo",
    "Wall",
    "FFT",
    "Operation",
    "Pointwise",
    "Poisson",
    "Tridiagonal",
    "Domain",
    "IndexList",
    "Scatter",
    "File",
    "Error",
    "ArgumentError",
    "NoMemoryError",
    "UnsupportedError",
    "ExternalError",
    "TimedOutError",
]

for _error in (Error, *Error.__subclasses__()):
    _error.__module__ = __name__  # for tracebacks
