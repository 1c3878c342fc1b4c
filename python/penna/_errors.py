"""The exceptions."""


class Error(Exception):
    """What Penna raises. The message names the cause, and the rank that met it."""

    _team = 0  # the id of the team, all of whose ranks have raised it


class ArgumentError(Error, ValueError):
    """An argument or a setting is wrong, or the ranks disagree on one. Nothing has changed."""


class NoMemoryError(Error, MemoryError):
    """Memory, or the heap's limit, has run out."""


class UnsupportedError(Error):
    """This build or this machine cannot do it."""


class ExternalError(Error, OSError):
    """MPI, CUDA, another library, the network or the system has failed, as for a file that is missing."""


class TimedOutError(Error, TimeoutError):
    """A rank stayed silent beyond the deadline. The context can then only be closed."""
