"""What a call costs from Python beyond what it costs from C, on arrays that are too small to matter.

    mpirun -n 2 python benchmarks/python_overhead.py [--device cuda] [--library torch]

C's time is that of the same call through ctypes with its arguments ready, in a context with C's defaults,
less that of a call through ctypes that does nothing.
"""

import argparse
import functools
import statistics
import timeit
from collections.abc import Callable
from typing import Any

import penna
from penna._arguments import pointers
from penna._arrays import describe
from penna._library import c

Calls = dict[str, tuple[Callable[[], Any], Callable[[], Any]]]


def calls_of(context: penna.Context, library: str | None) -> Calls:
    """Each operation from Python, and bare."""
    mesh = context.pencils((4, 4, 4), halo=1, periodic=True)
    fft, transpose, halo = mesh.fft(), mesh.transpose(0), mesh.halo()
    u, v = mesh.zeros(library=library), transpose.target.zeros(library=library)
    u_hat = fft.spectrum.zeros("c16", library=library)

    def bare(function: Any, plan: penna.Plan, *arrays: Any) -> Callable[[], Any]:
        lists = [pointers([describe("", each, context._team.device, False)[0]]) for each in arrays]
        return functools.partial(function, plan._pointer(), 1, *lists, None)

    return {
        "halo": (lambda: halo.update(u), bare(c.penna_halo, halo, u)),
        "transpose": (lambda: transpose.forward(u, out=v), bare(c.penna_transpose, transpose, u, v)),
        "fft": (lambda: fft.forward(u, out=u_hat), bare(c.penna_fft_forward, fft, u, u_hat)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--library", choices=["numpy", "cupy", "torch"])
    options = parser.parse_args()

    with (
        penna.Context(device=options.device) as checked,
        penna.Context(device=options.device, check_calls=False) as unchecked,
    ):
        with_checks, without = (calls_of(context, options.library) for context in (checked, unchecked))
        nothing = functools.partial(c.penna_transpose, None, 0, None, None, None)
        for name, (python, bare) in without.items():
            samples: list[list[float]] = []
            for _ in range(41):
                samples.append([])
                for call in (with_checks[name][0], python, bare, nothing):
                    samples[-1].append(timeit.timeit(call, number=500) / 500 * 1e6)
                    checked.synchronize()
            default, quick, through_ctypes, ctypes_alone = map(statistics.median, zip(*samples, strict=True))
            in_c = through_ctypes - ctypes_alone
            if checked.rank == 0:
                print(
                    f"{name:10} C {in_c:5.1f} us; Python adds {default - in_c:4.1f} us, "
                    f"or {quick - in_c:4.1f} us without check_calls"
                )


if __name__ == "__main__":
    main()
