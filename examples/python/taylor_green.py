"""The Taylor-Green vortex at Re = 1600: du/dt = P(u x curl u) - k^2 u / Re, in a periodic box of side 2 pi.

The velocity is kept as Fourier modes, P removes the part along k, and time goes by classical Runge-Kutta. It
prints rows of t, kinetic energy and dissipation.
"""

import argparse
import importlib
import time
from typing import Any

import numpy as np
import penna

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--n", type=int, default=64)
parser.add_argument("--dt", type=float, default=0.01)
parser.add_argument("--steps", type=int, default=100)
parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
options = parser.parse_args()
xp = importlib.import_module("cupy" if options.device == "cuda" else "numpy")
viscosity, n, dt = 1 / 1600, options.n, options.dt

CROSS = """
    for (int c = 0; c < 3; c++)
        out[c] = in[(c + 1) % 3] * in[3 + (c + 2) % 3] - in[(c + 2) % 3] * in[3 + (c + 1) % 3];
"""


def advance(to_stage: float, to_total: float, *components: Any) -> None:
    """Adds the stage's slope to the total, and makes the next stage: a velocity v, and its curl."""
    k, force, start, total, v, curl = (components[i : i + 3] for i in range(0, 18, 3))
    k2 = k[0] * k[0] + k[1] * k[1] + k[2] * k[2]
    along = (k[0] * force[0] + k[1] * force[1] + k[2] * force[2]) * (1 / xp.maximum(k2, 1))
    for c in range(3):
        slope = force[c] - along * k[c] - viscosity * k2 * v[c]
        v[c][...], total[c][...] = start[c] + to_stage * slope, total[c] + to_total * slope
    for c in range(3):
        curl[c][...] = 1j * (k[c - 2] * v[c - 1] - k[c - 1] * v[c - 2])


if options.device == "cuda":
    advance = xp.fuse()(advance)  # which makes it one kernel

with penna.Context(device=options.device) as context:
    mesh = context.pencils((n, n, n))
    fft = mesh.fft("f8", dealias=True, norm="forward")
    cross = mesh.product(penna.Operation(CROSS, inputs=6, outputs=3), "f8", dealias=True, norm="forward")
    k, weights = [xp.asarray(axis) for axis in fft.wavenumbers[::-1]], xp.asarray(fft.weights)
    z, y, x = (xp.asarray(2 * np.pi / n * index) for index in mesh.indices)
    vortex = mesh.zeros("f8", fields=3)
    vortex[0], vortex[1] = xp.sin(x) * xp.cos(y) * xp.cos(z), -xp.cos(x) * xp.sin(y) * xp.cos(z)
    u = fft.forward(vortex)
    total, force, stage = u.copy(), fft.spectrum.zeros("c16", fields=3), fft.spectrum.zeros("c16", fields=6)
    advance(0.0, 0.0, *k, *force, *u, *total, *stage)

    def report(t: float) -> None:
        spectrum = weights * (abs(u) ** 2).sum(axis=0) / 2
        energy = fft.spectrum.sum(spectrum)
        dissipation = fft.spectrum.sum(2 * viscosity * sum(axis * axis for axis in k) * spectrum)
        if context.rank == 0:
            print(f"{t:g} {float(energy):.12f} {float(dissipation):.12f}")

    report(0)
    began = time.perf_counter()
    for step in range(1, options.steps + 1):
        for to_stage, to_total, start in ((2, 6, u), (2, 3, u), (1, 3, u), (6, 6, total)):
            cross(stage, out=force)
            advance(dt / to_stage, dt / to_total, *k, *force, *start, *total, *stage)
        u[...] = total
        if step % 10 == 0 or step == options.steps:
            report(step * dt)
    if context.rank == 0:
        print(f"# {1e3 * (time.perf_counter() - began) / options.steps:.3g} ms a step")
