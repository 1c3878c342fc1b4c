# The program of docs/tutorial.md.
# scripts/manual copies each step into that page.

# step: start
import numpy as np
import penna

n = 32
h = 2 * np.pi / n
context = penna.Context()  # of MPI.COMM_WORLD

# step: pencils
mesh = context.pencils((n, n, n), halo=1, periodic=True)
u = mesh.zeros("f8")

k, j, i = mesh.indices  # global, and ready to broadcast
u[mesh.interior] = np.sin(h * i) * np.cos(h * k)

# step: transpose
columns = mesh.along(0)  # axis 0 is z
to_z = mesh.transpose(columns, "f8")
v = to_z.forward(u)

largest = columns.max(v - v[-1:])  # from the top of each column
if context.rank == 0:
    print(f"rise along z: {largest:.6f}")

# step: halo
halo = mesh.halo("f8")
halo.update(u)

slope = np.zeros_like(u)
slope[1:-1] = (u[2:] - u[:-2]) / (2 * h)
steepest = mesh.max(slope)  # of the interior
if context.rank == 0:
    print(f"steepest slope: {steepest:.6f}")

# step: fft
fft = mesh.fft("f8", dealias=True, norm="forward")
kz, ky, kx = fft.wavenumbers

u_hat = fft.forward(u)

# step: product
square = penna.Operation("out[0] = in[0] * in[0] / 2;")
product = mesh.product(square, "f8", dealias=True, norm="forward")
flux = fft.spectrum.empty("c16")

# step: tune
product.tune(arrays="heap")

# step: solve
dt, viscosity = 0.01, 0.1
decay = np.exp(-viscosity * dt * (kx**2 + ky**2 + kz**2))

for _ in range(100):
    product(u_hat, out=flux)
    u_hat = decay * (u_hat - 1j * dt * kx * flux)
fft.backward(u_hat, out=u)

# step: end
total = mesh.sum(u**2 / 2)
if context.rank == 0:
    print(f"energy at t = 1: {total / n**3:.6f}")

context.close()
