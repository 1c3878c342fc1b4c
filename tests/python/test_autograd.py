import numpy as np
import penna
import pytest
from conftest import DEVICE, Arrays, on_host, random_array
from mpi4py import MPI

torch = pytest.importorskip("torch", reason="torch is not installed")
comm = MPI.COMM_WORLD


def summed(tensor):
    return torch.from_numpy(np.asarray(comm.allreduce(on_host(tensor.resolve_conj())))).to(DEVICE)


class Shared(torch.autograd.Function):
    """A tensor that all ranks have, of which each uses a part."""

    forward = staticmethod(lambda node, tensor: tensor.clone())
    backward = staticmethod(lambda node, gradient: Summed.apply(gradient))


class Summed(torch.autograd.Function):
    forward = staticmethod(lambda node, tensor: summed(tensor))
    backward = staticmethod(lambda node, gradient: Shared.apply(gradient))


def check_gradients(function, source, target, dtype):
    """On all ranks' arrays, halos too, end to end: so every rank checks the same function."""
    sizes = [comm.allgather(int(np.prod(layout.shape))) for layout in (source, target)]
    starts = [sum(each[: comm.rank]) for each in sizes]

    def of_whole(whole):
        own = Shared.apply(whole)[starts[0] : starts[0] + sizes[0][comm.rank]]
        result = function(own.reshape(source.shape).clone()).ravel()
        return Summed.apply(torch.nn.functional.pad(result, (starts[1], sum(sizes[1][comm.rank + 1 :]))))

    whole = Arrays("torch")(random_array(1, sum(sizes[0]), dtype)).requires_grad_()
    torch.manual_seed(1)
    assert torch.autograd.gradcheck(of_whole, [whole], fast_mode=len(whole) > 64, atol=1e-7, rtol=1e-6)
    assert torch.autograd.gradgradcheck(of_whole, [whole], fast_mode=True)


@pytest.mark.parametrize(
    ("dtype", "shape", "options"),
    [
        ("f8", (2, 3, 4), {}),
        ("f8", (4, 5), {"norm": "ortho"}),
        ("c16", (3, 2, 3), {"norm": "forward"}),
        ("f8", (6, 4, 7), {"dealias": True}),
        ("f8", (6, 4, 8), {"dealias": (4, None, 4)}),
        ("f8", (3, 4, 2), {"open": (True, False, True)}),
        ("f8", (3, 4, 3), {"kinds": ("dct1", "dct2", "dct3")}),
        ("f8", (3, 4, 3), {"kinds": ("dst3", "dst2", "dst1"), "norm": "ortho"}),
        ("f8", (4, 3, 3), {"kinds": ("fft", "dst4", "dct4")}),
        ("c16", (5, 2, 3), {"kinds": ("dct1", None, "fft"), "dealias": (3, None, None)}),
    ],
)
def test_ffts(context, dtype, shape, options):
    mesh = context.pencils(shape, halo=1 if "kinds" in options else 0)
    fft = mesh.fft(dtype, **options)
    check_gradients(fft.forward, mesh, fft.spectrum, dtype)
    check_gradients(fft.backward, fft.spectrum, mesh, fft.spectrum_dtype)


def test_transposes_and_halos(context):
    mesh = context.pencils((3, 2, 2), halo=(1, (0, 1), 0), periodic=(True, False, False))
    transpose, halo = mesh.transpose(0), mesh.halo()
    check_gradients(transpose.forward, mesh, transpose.target, "f8")
    check_gradients(transpose.backward, transpose.target, mesh, "f8")
    check_gradients(halo.update, mesh, mesh, "f8")
    check_gradients(halo.accumulate, mesh, mesh, "f8")


def test_no_gradient_is_dropped_or_spoilt_without_an_error(context):
    mesh = context.pencils((4, 4, 4), halo=1)
    u = torch.ones(mesh.shape, dtype=torch.float64, device=DEVICE, requires_grad=True)
    for call in (mesh.poisson().solve, mesh.halo(walls="mirror").update, mesh.sum, mesh.gather):
        with pytest.raises(penna.ArgumentError, match="requires a gradient"):
            call(u + 0)
    with pytest.raises(penna.ArgumentError, match="lazy conjugate"):
        mesh.fft(torch.complex128).forward((u.detach() * 1j).conj())

    with torch.autograd.forward_ad.dual_level(), pytest.raises(penna.ArgumentError, match="tangent"):
        mesh.fft().forward(torch.autograd.forward_ad.make_dual(u.detach(), u.detach()))
    mesh.transpose(0).forward(u).sgn().sum().backward()
    assert not u.grad.any()

    factor = torch.ones_like(u)
    loss = (u * factor).sum()
    mesh.halo().update(factor)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
