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

with penna.Context(device=options.device) as context:
    mesh = context.pencils((n, n, n))
    fft = mesh.fft("f8", dealias=True, norm="forward")
    cross = mesh.product(penna.Operation(CROSS, inputs=6, outputs=3), "f8", dealias=True, norm="forward")
    k = xp.asarray(np.stack(np.broadcast_arrays(*fft.wavenumbers[::-1])))  # kx, ky and kz
    k2 = (k * k).sum(axis=0)
    ik, k_over_k2, damping = 1j * k, k / xp.maximum(k2, 1), viscosity * k2
    stage = fft.spectrum.empty("c16", fields=6)  # a velocity, and its curl

    def slope(u: Any) -> Any:
        stage[:3] = u
        for c in range(3):
            stage[3 + c] = ik[c - 2] * u[c - 1] - ik[c - 1] * u[c - 2]
        force = cross(stage)
        return force - k_over_k2 * (k * force).sum(axis=0) - damping * u

    z, y, x = (xp.asarray(2 * np.pi / n * index) for index in mesh.indices)
    vortex = mesh.zeros("f8", fields=3)
    vortex[0], vortex[1] = xp.sin(x) * xp.cos(y) * xp.cos(z), -xp.cos(x) * xp.sin(y) * xp.cos(z)
    u, began = fft.forward(vortex), time.perf_counter()

    for step in range(1, options.steps + 1):
        total = rate = slope(u)
        for fraction, weight in ((0.5, 2), (0.5, 2), (1.0, 1)):
            rate = slope(u + fraction * dt * rate)
            total += weight * rate
        u += dt / 6 * total
        if step % 10 == 0 or step == options.steps:
            spectrum = xp.asarray(fft.weights) * (abs(u) ** 2).sum(axis=0) / 2
            energy, dissipation = fft.spectrum.sum(spectrum), fft.spectrum.sum(2 * damping * spectrum)
            if context.rank == 0:
                print(f"{step * dt:g} {float(energy):.12f} {float(dissipation):.12f}")
    if context.rank == 0:
        print(f"# {1e3 * (time.perf_counter() - began) / options.steps:.3g} ms a step")
