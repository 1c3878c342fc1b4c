"""The arrays of NumPy, CuPy and PyTorch: reading them through DLPack, and making them."""

import functools
import importlib
import math
import sys
from typing import Any

import numpy as np

from . import _native

Array = Any  # of any of the three libraries
Shape = tuple[int, ...]

HOST = -1


def dlpack_type(dtype: np.dtype[Any]) -> int:
    return {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}[dtype.kind] << 8 | 8 * dtype.itemsize


_DTYPES = {dlpack_type(np.dtype(letter)): np.dtype(letter) for letter in "?bhiqBHIQefdFD"}


class Block:
    """Memory on the heap, as the libraries take it. Their arrays keep it alive, and it keeps its owner."""

    def __init__(self, owner: object, address: int, shape: Shape, dtype: np.dtype[Any], device: int) -> None:
        self.owner = owner
        interface = {"data": (address, False), "shape": shape, "typestr": dtype.str, "version": 3}
        setattr(self, "__array_interface__" if device == HOST else "__cuda_array_interface__", interface)


class Library:
    """NumPy. Its subclasses are the other two."""

    name = "numpy"

    def __init__(self) -> None:
        self.module: Any = importlib.import_module(self.name)

    def export(self, array: Array, writes: bool) -> object:
        return array.__dlpack__(max_version=(1, 0))

    def stream(self, device: int) -> int:
        return 0

    def detach(self, array: Array) -> Array:
        return array

    def contiguous(self, array: Array) -> Array:
        return self.module.asarray(array, order="C")

    def empty(self, shape: Shape, dtype: np.dtype[Any], device: int) -> Array:
        return self.module.empty(shape, dtype)

    def wrap(self, block: Block, device: int) -> Array:
        return self.module.asarray(block)


class CuPy(Library):
    name = "cupy"

    def export(self, array: Array, writes: bool) -> object:
        return array.__dlpack__(stream=-1)  # the call goes on the current stream, so it waits for none

    def stream(self, device: int) -> int:
        return int(self.module.cuda.get_current_stream(device).ptr)

    def empty(self, shape: Shape, dtype: np.dtype[Any], device: int) -> Array:
        with self.module.cuda.Device(device):
            return self.module.empty(shape, dtype)


class PyTorch(Library):
    name = "torch"

    def __init__(self) -> None:
        super().__init__()
        self._note_write = self.module.autograd.graph.increment_version
        self._forward_ad = self.module.autograd.forward_ad
        self._to_dlpack = self.module.utils.dlpack.to_dlpack

    def export(self, array: Array, writes: bool) -> object:
        if array.is_conj() or array.is_neg():
            raise ValueError("it is a lazy conjugate or negative: use resolve_conj() or resolve_neg()")
        if array.requires_grad and self.module.is_grad_enabled():
            raise ValueError("it requires a gradient, which cannot pass through it here: use detach()")
        if self._forward_ad._current_level >= 0 and self._forward_ad.unpack_dual(array).tangent is not None:
            raise ValueError("it has a tangent, and derivatives pass through Penna only in reverse mode")
        if writes:
            self._note_write(array)
        return self._to_dlpack(array)

    def stream(self, device: int) -> int:
        return int(self.module._C._cuda_getCurrentRawStream(device))  # current_stream() takes microseconds

    def detach(self, array: Array) -> Array:
        return array.detach()

    def contiguous(self, array: Array) -> Array:
        return array.detach().contiguous()

    def empty(self, shape: Shape, dtype: np.dtype[Any], device: int) -> Array:
        where = "cpu" if device == HOST else device
        return self.module.empty(shape, dtype=self._dtype(dtype), device=where)

    def wrap(self, block: Block, device: int) -> Array:
        if device == HOST:
            return self.module.from_numpy(np.asarray(block))
        return self.module.as_tensor(block, device=device)

    @functools.cache  # noqa: B019, since there is one instance, and it stays
    def _dtype(self, dtype: np.dtype[Any]) -> Any:
        return getattr(self.module, dtype.name)


LIBRARIES = {kind.name: functools.cache(kind) for kind in (Library, CuPy, PyTorch)}


_known: dict[type, Library] = {}


def _library_of(kind: type) -> Library:
    if kind not in _known:
        names = [
            base.__module__.partition(".")[0]
            for base in kind.__mro__
            if base.__name__ in ("ndarray", "Tensor")
        ]
        if not names or names[-1] not in LIBRARIES:
            raise ValueError(f"a {kind.__name__} is not an array of NumPy, CuPy or PyTorch")
        _known[kind] = LIBRARIES[names[-1]]()
    return _known[kind]


def library_of(arrays: Any) -> Library:
    """That of an array, or of a list's first."""
    return _library_of(type(arrays[0] if isinstance(arrays, (list, tuple)) and arrays else arrays))


def stream_of(device: int, first: Any, second: Any) -> int:
    """The current stream of a call's arrays on a GPU."""
    if type(first) is type(second) and (library := _known.get(type(first))):
        return library.stream(device)
    library = library_of(first)
    if any(library_of(array) is not library for array in listed(first) + listed(second)):
        raise ValueError("on a GPU, a call's arrays are of one library, whose stream it takes")
    return library.stream(device)


def listed(arrays: Any) -> list[Array]:
    return list(arrays) if isinstance(arrays, (list, tuple)) else [arrays]


def has_gradient(arrays: Any) -> bool:
    """Whether PyTorch is to record a call on an array, or on a list."""
    if isinstance(arrays, (list, tuple)):
        return any(map(has_gradient, arrays))
    return bool(getattr(arrays, "requires_grad", False) and sys.modules["torch"].is_grad_enabled())


def _place(device: int) -> str:
    return "the host" if device == HOST else f"GPU {device}" if device >= 0 else "another kind of device"


def describe(name: str, array: Array, device: int, writes: bool) -> tuple[int, Shape, np.dtype[Any]]:
    """The address, shape and type of an array that Penna can use as it lies."""
    try:
        capsule = _library_of(type(array)).export(array, writes)
    except (ValueError, BufferError, RuntimeError) as error:
        raise ValueError(f"{name} cannot be used: {error}") from None
    address, shape, code, place, is_contiguous, is_writable = _native.describe(capsule)
    if place != device:
        raise ValueError(f"{name} is on {_place(place)}, and the context on {_place(device)}")
    if not is_contiguous:
        raise ValueError(f"{name} is not contiguous in C's order: pass a copy that is")
    if writes and not is_writable:
        raise ValueError(f"{name} is read-only")
    if code not in _DTYPES:
        raise ValueError(f"{name} holds {array.dtype}, which NumPy has no type for")
    return address, shape, _DTYPES[code]


class Fields:
    """The arrays that one end of a plan takes: one of a shape and type, a stack of such, or a list."""

    def __init__(self, shape: Shape, dtype: np.dtype[Any], device: int, has_halo: bool = False) -> None:
        self.shape, self.dtype, self.device, self.has_halo = shape, dtype, device, has_halo
        self.bytes = math.prod(shape) * dtype.itemsize
        self._wanted = np.array([dlpack_type(dtype), device, *shape], "i8").tobytes()

    def addresses(self, name: str, arrays: Any, writes: bool) -> list[int]:
        try:  # the usual case, in half the time
            if found := _native.match(_known[type(arrays)].export(arrays, writes), writes, self._wanted):
                return found
        except (KeyError, ValueError, BufferError, RuntimeError):
            pass
        if isinstance(arrays, (list, tuple)):
            found = [self.address(f"{name}[{i}]", array, writes) for i, array in enumerate(arrays)]
        else:
            address, shape, dtype = describe(name, arrays, self.device, writes)
            self._require(name, shape, shape[-len(self.shape) :], dtype)
            found = [address + i * self.bytes for i in range(math.prod(shape[: -len(self.shape)]))]
        if not found:
            raise ValueError(f"{name} has no fields")
        return found

    def address(self, name: str, array: Array, writes: bool) -> int:
        address, shape, dtype = describe(name, array, self.device, writes)
        self._require(name, shape, shape, dtype)
        return address

    def new(self, library: Library, stack: Shape = ()) -> Array:
        """Penna writes no halos but in an update, so they are set to zero."""
        array = library.empty(stack + self.shape, self.dtype, self.device)
        if self.has_halo:
            array[...] = 0
        return array

    def new_like(self, arrays: Any) -> Any:
        """As many fields as those, held in the same way."""
        library = library_of(arrays)
        if isinstance(arrays, (list, tuple)):
            return [self.new(library) for _ in arrays]
        return self.new(library, tuple(arrays.shape)[: -len(self.shape)])

    def _require(self, name: str, shape: Shape, field_shape: Shape, dtype: np.dtype[Any]) -> None:
        if dtype != self.dtype:
            raise ValueError(f"{name} holds {dtype}, and must hold {self.dtype}")
        if field_shape != self.shape:
            halo = ", with its halo" if self.has_halo else ""
            raise ValueError(f"{name} has the shape {shape}, and this rank's part is {self.shape}{halo}")
