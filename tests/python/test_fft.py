import numpy as np
import penna
import pytest
import scipy.fft
from conftest import on_host, random_array


@pytest.mark.parametrize("seed", range(24))
def test_seeded_shapes_match_numpy(context, arrays, seed):
    dice = np.random.default_rng(seed)
    shape = tuple(dice.integers(1, 19, 2 if seed % 6 == 5 else 3))
    dtype, norm = ["f8", "c16", "f4", "c8"][seed % 4], [None, "ortho", "forward"][seed % 3]
    rows = dice.choice([n for n in range(1, 9) if context.size % n == 0])
    ranks = (context.size // rows, rows) if len(shape) == 3 else None
    mesh = context.pencils(shape, axis=dice.integers(len(shape)), halo=seed // 4 % 2, ranks=ranks)
    fft = mesh.fft(dtype, norm=norm)
    whole, tolerance = random_array(seed, shape, dtype), 30 * np.finfo(dtype).eps

    u = arrays.part(mesh, whole)
    u_hat = fft.forward(u)
    known = (np.fft.rfftn if whole.dtype.kind == "f" else np.fft.fftn)(whole, norm=norm)
    assert (fft.spectrum.global_shape, fft.spectrum_dtype) == (known.shape, known.dtype)
    arrays.expect(fft.backward(u_hat), on_host(u), 4 * tolerance)
    arrays.expect_part(fft.spectrum, u_hat, known, tolerance)
    arrays.expect_part(mesh, u, whole)


@pytest.mark.parametrize("dtype", ["f8", "c16"])
def test_wavenumbers_have_numpys_signs_and_weights_make_parseval_hold(context, usual, dtype):
    shape = (6, 7, 8)
    mesh = context.pencils(shape)
    fft, whole = mesh.fft(dtype, norm="ortho"), random_array(1, shape, dtype)
    for array in (*fft.wavenumbers, fft.weights, *fft.spectrum.indices):
        array *= 2  # which must change no later answer
    for axis, n in enumerate(shape):
        known = (np.fft.rfftfreq if axis == 2 and dtype == "f8" else np.fft.fftfreq)(n, 1 / n)
        assert np.allclose(fft.wavenumbers[axis].ravel(), known[fft.spectrum.slices[axis]])
    energy = (fft.weights * abs(on_host(fft.forward(usual.part(mesh, whole)))) ** 2).sum()
    assert context.comm.allreduce(energy) == pytest.approx((abs(whole) ** 2).sum())


@pytest.mark.parametrize(
    ("dealias", "kept"),
    [(True, (7, 7, 5)), ("2/3", (7, 7, 5)), ((4, None, 9), (4, 10, 9)), ((False, True, True), (12, 7, 5))],
)
def test_dealiasing_keeps_the_low_wavenumbers(context, usual, dealias, kept):
    mesh, whole = context.pencils((12, 10, 9)), random_array(2, (12, 10, 9))
    fft = mesh.fft(dealias=dealias)
    assert fft.spectrum.global_shape == (*kept[:2], kept[2] // 2 + 1)
    known = np.fft.rfftn(whole)[tuple(k.astype(int) for k in fft.wavenumbers)]
    usual.expect(fft.forward(usual.part(mesh, whole)), known, 1e-12)


@pytest.mark.parametrize("kind", [f"{name}{n}" for name in ("dct", "dst") for n in (1, 2, 3, 4)])
def test_kinds_match_scipy(context, usual, kind):
    mesh, whole = context.pencils((5, 8, 6)), random_array(3, (5, 8, 6))
    fft = mesh.fft(kinds=("fft", None, kind))
    known = np.fft.rfft(getattr(scipy.fft, kind[:3])(whole, type=int(kind[3]), axis=2), axis=0)
    u_hat = fft.forward(usual.part(mesh, whole))
    usual.expect_part(fft.spectrum, u_hat, known, 1e-14)
    usual.expect_part(mesh, fft.backward(u_hat), whole, 1e-14)


def test_stacks_lists_and_out(context, arrays):
    mesh, whole = context.pencils((5, 6, 7)), random_array(4, (2, 3, 5, 6, 7))
    fft, known = mesh.fft(), np.fft.rfftn(whole, axes=(2, 3, 4))
    u = arrays.part(mesh, whole)
    for field, u_hat in enumerate(fft.forward([u[1, 0], u[1, 1]])):
        arrays.expect_part(fft.spectrum, u_hat, known[1, field], 1e-14)
    arrays.expect_part(fft.spectrum, fft.forward(u), known, 1e-14)
    out = fft.spectrum.empty("c16", fields=3, library=arrays.name)
    assert fft.forward(u[0], out=out) is out
    arrays.expect_part(fft.spectrum, out, known[0], 1e-14)


def test_a_product_with_parameters_arrays_maxima_and_sums(context, arrays):
    shape = (8, 9, 10)
    mesh, whole, mask = context.pencils(shape), random_array(5, (2, *shape)), random_array(6, shape)
    source = """
        const double *mask = point->arrays[0];
        out[0] = point->parameters[0] * mask[point->cell] * in[0] * in[1];
        point->maxima[0] = in[0];
        point->sums[0] = in[1];
    """
    fft, product = mesh.fft(), mesh.product(penna.Operation(source, inputs=2, maxima=1, sums=1))
    found = product(fft.forward(arrays.part(mesh, whole)), parameters=[3], arrays=[arrays.part(mesh, mask)])
    arrays.expect_part(product.spectrum, found, np.fft.rfftn(3 * mask * whole[0] * whole[1]), 1e-14)
    arrays.expect(product.maxima, [whole[0].max()], 1e-13)
    arrays.expect(product.sums, [whole[1].sum()], 1e-11)


def test_convolutions(context, usual):
    shape, lengths = (7, 9, 5), (1.0, 2.0, 3.0)
    mesh, whole = context.pencils(shape), random_array(7, shape)
    u, spectrum = usual.part(mesh, whole), np.fft.fftn(whole)
    k = np.ix_(*(2 * np.pi * np.fft.fftfreq(n, length / n) for n, length in zip(shape, lengths, strict=True)))

    slope = mesh.convolution("derivative", orders=(1, 2, 0), lengths=lengths)
    usual.expect_part(mesh, slope(u), np.fft.ifftn(-1j * k[0] * k[1] ** 2 * spectrum).real, 1e-13)

    multiply = mesh.convolution("multiply")
    factor = usual.part(multiply.spectrum, np.fft.rfftn(whole))
    usual.expect_part(mesh, multiply(u, arrays=[factor]), np.fft.ifftn(spectrum**2).real, 1e-13)

    two = penna.Operation("out[0] = in[0]; out[1].re = 2 * in[0].re; out[1].im = 2 * in[0].im;", outputs=2)
    usual.expect_part(mesh, mesh.convolution(two)(u), np.stack([whole, 2 * whole]), 1e-14)


def test_tuning_changes_no_result(context, usual):
    whole = random_array(8, (2, 6, 8, 4))
    for tune, halo in ((True, 0), (True, 1), ({"fft": 9, "transpose": 1, "poisson": 2}, 0)):
        mesh = context.pencils(whole.shape[1:], halo=halo, tune=tune)
        fft = mesh.fft()
        choice = fft.tune(backends="mpi-p2p")
        found = fft.forward(usual.part(mesh, whole))
        assert (choice.backend, fft.backend, np.prod(mesh.ranks)) == ("mpi-p2p", "mpi-p2p", context.size)
        assert choice.seconds > 0 and "forward" in fft.explain()
        usual.expect_part(fft.spectrum, found, np.fft.rfftn(whole, axes=(1, 2, 3)), 1e-14)
