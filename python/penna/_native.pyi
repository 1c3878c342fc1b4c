"""Pointers are integers, a device is a GPU's number or -1 for the host, and a status is penna.h's."""

def describe(capsule: object, /) -> tuple[int, tuple[int, ...], int, int, int, int]:
    """A DLPack tensor's address, shape, type and device, and whether it is contiguous and writable."""

def match(capsule: object, writes: bool, wanted: bytes, /) -> list[int] | None:
    """A list of its address, if it is usable, with the type, device and shape that are `wanted`, as int64."""

def execute(function: int, plan: int, stream: int, arrays: list[int], outputs: list[int] = ..., /) -> int:
    """Makes an execution call, such as penna_halo() or, with outputs, penna_transpose()."""

def create_context(fortran_comm: int, options: int, /) -> tuple[int, int, int]:
    """Collective. The status, the context and its device."""

def agree(context: int, call: str, status: int, message: str, /) -> int:
    """Collective. The status and message of the lowest rank that has failed, or a mismatch of calls."""

def intersect(context: int, flags: bytearray, /) -> int:
    """Collective. Leaves set only the flags that all ranks have set."""

def forget_failure(context: int, /) -> None:
    """Keeps penna_context_synchronize() from reporting a failure again."""

def keep_segment(context: int, array: int, /) -> object:
    """Keeps a heap array's segment mapped while the result lives. None if it is kept already."""
