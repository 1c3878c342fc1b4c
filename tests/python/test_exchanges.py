import numpy as np
import penna
import pytest
from conftest import DEVICE, random_array


def with_halo(layout, padded):
    """This rank's array, from the whole one with its halo."""
    widths = zip(layout.slices, layout.halo_widths, strict=True)
    return padded[(..., *(slice(own.start, own.stop + low + high) for own, (low, high) in widths))]


def test_ranks_are_in_the_order_of_the_axes(context):
    n = context.size
    assert context.pencils((2 * n, 5 * n, 3), ranks=(n, 1)).shape == (2, 5 * n, 3)
    assert context.pencils((2 * n, 5 * n, 3), ranks=(1, None)).shape == (2 * n, 5, 3)
    assert context.pencils((3, 2 * n, 5 * n), axis=0, ranks=(n, 1)).shape == (3, 2, 5 * n)
    assert context.pencils((4, 3 * n), axis=0, halo=(1, (0, 2))).shape == (6, 5)


@pytest.mark.parametrize("dtype", ["f8", "c8", "i2", "u1", "?", "f2"])
def test_transposes_and_gathers_move_any_type(context, arrays, dtype):
    whole = (abs(random_array(1, (2, 3, 7, 5))) * 9 // 4).astype(dtype)
    mesh = context.pencils(whole.shape[1:], halo=1)
    cut = slice(2 * context.rank, 2 * context.rank + 2 if context.rank < context.size - 1 else None)
    for to in (0, mesh.along(1, halo=2), context.bricks(whole.shape[1:], np.s_[:, :, cut])):
        transpose = mesh.transpose(to, dtype)
        moved = transpose.forward(arrays.part(mesh, whole))
        arrays.expect_part(transpose.target, moved, whole)
        arrays.expect_part(mesh, transpose.backward(moved), whole)
        gathered = transpose.target.gather(moved, root=context.size - 1)
        if context.rank == context.size - 1:
            arrays.expect(gathered, whole)
        else:
            assert gathered is None


@pytest.mark.parametrize("shape", [(5, 6, 4), (9, 4)])
def test_halos_wrap_and_have_walls(context, arrays, shape):
    axes, whole = len(shape), random_array(2, (2, *shape))
    mesh = context.pencils(shape, halo=[(2, 1), 1, 1][-axes:], periodic=[True, True, False][-axes:])
    known = np.pad(whole, [(0, 0), *mesh.halo_widths[:-1], (0, 0)], "wrap")
    u = arrays.part(mesh, whole)
    assert mesh.halo().update(u) is u
    arrays.expect(u, with_halo(mesh, np.pad(known, [(0, 0)] * axes + [(1, 1)])))

    halo = mesh.halo(walls=[None] * (axes - 1) + [(penna.Wall("dirichlet", 1.0), "mirror")])
    halo.start(u := arrays.part(mesh, whole))
    halo.finish()
    arrays.expect(u, with_halo(mesh, np.concatenate([2 - known[..., :1], known, known[..., -1:]], axis=-1)))


def test_reductions(context, arrays):
    whole = random_array(3, (3, 6, 5), "f4")
    mesh = context.pencils(whole.shape, halo=1)
    u = arrays.part(mesh, whole)
    arrays.expect(mesh.sum(u), whole.sum(dtype="f8"), 1e-12)
    arrays.expect(mesh.max(u, axis=(1, -1)), whole.max(axis=(1, 2)))
    arrays.expect(mesh.min(u, axis=1), whole.min(axis=1))


def test_poisson_inverts_the_differences(context, arrays):
    shape, faces = (9, 6, 8), np.linspace(0, 1, 10) ** 2
    mesh, u = context.pencils(shape, halo=1), random_array(4, shape)
    centres = np.concatenate([[-faces[1] / 2], (faces[1:] + faces[:-1]) / 2, [1.5 - faces[-2] / 2]])
    flux = np.diff(np.concatenate([-u[:1], u, u[-1:]]), axis=0) / np.diff(centres)[:, None, None]
    f = np.diff(flux, axis=0) / np.diff(faces)[:, None, None]
    f += (np.roll(u, 1, 1) - 2 * u + np.roll(u, -1, 1)) * 3**2
    f += np.diff(np.pad(u, [(0, 0), (0, 0), (1, 1)], "edge"), 2) * 2**2
    sides = [("dirichlet", "neumann"), "periodic", "neumann"]
    poisson = mesh.poisson(sides=sides, lengths=(None, 2, 4), coordinates={0: faces})
    arrays.expect_part(mesh, poisson.solve(arrays.part(mesh, f)), u, 1e-11)
    poisson.set_lambda(5)
    arrays.expect_part(mesh, poisson.solve(arrays.part(mesh, f - 5 * u)), u, 1e-11)

    periodic = mesh.poisson()
    periodic.solve(arrays.part(mesh, u))
    assert periodic.mean() == pytest.approx(u.mean())


def test_tridiagonal_systems(context, arrays):
    shape = (7, 3, 4)
    mesh, u, upper = context.pencils(shape), random_array(5, shape), random_array(6, shape) / 4
    diagonal, shifts = 4 + np.arange(7.0), random_array(7, (1, 3, 4)) / 4
    f = -np.roll(u, 1, 0) + (diagonal[:, None, None] + shifts) * u + upper * np.roll(u, -1, 0)
    plan = mesh.tridiagonal(0, cyclic=True)
    plan.factorise(-1, diagonal, arrays.part(mesh, upper), shifts=shifts[(slice(None), *mesh.slices[1:])])
    arrays.expect_part(mesh, plan.solve_in_place(arrays.part(mesh, f)), u, 1e-14)


def test_a_call_follows_the_current_stream(context, arrays):
    if DEVICE != "cuda":
        pytest.skip("the host has no streams")
    cuda, whole = arrays.module.cuda, random_array(9, (6, 5, 4))
    mesh = context.pencils(whole.shape)
    transpose = mesh.transpose(0)
    given, late, busy = arrays.part(mesh, whole), arrays.part(mesh, 0 * whole), arrays(np.zeros(1 << 25))
    context.synchronize()
    stream = cuda.Stream() if arrays.name == "torch" else cuda.Stream(non_blocking=True)
    with cuda.stream(stream) if arrays.name == "torch" else stream:
        for _ in range(100):
            busy += 1
        late += given
        arrays.expect_part(transpose.target, transpose.forward(late), whole)
