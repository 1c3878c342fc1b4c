"""Every rank runs every test. With TEST_MEMORY=cuda, contexts are on the GPU."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import penna
import pytest
from mpi4py import MPI

DEVICE = "cuda" if os.environ.get("TEST_MEMORY") == "cuda" else "cpu"


def on_host(array):
    if hasattr(array, "detach"):
        return array.detach().cpu().numpy()
    return array.get() if hasattr(array, "get") else np.asarray(array)


class Arrays:
    """One library's arrays, on the device."""

    def __init__(self, name):
        self.name = name
        self.module = pytest.importorskip(name, reason=f"{name} is not installed")

    def __call__(self, values):
        values = np.array(values, order="C")
        return (
            self.module.from_numpy(values).to(DEVICE) if self.name == "torch" else self.module.asarray(values)
        )

    def part(self, layout, whole):
        """This rank's array, with zeros in its halo."""
        widths = [(0, 0)] * (whole.ndim - len(layout.shape)) + list(layout.halo_widths)
        return self(np.pad(whole[(..., *layout.slices)], widths))

    def expect(self, array, known, tolerance=0.0):
        assert type(array).__module__.partition(".")[0] == self.name
        found = on_host(array)
        assert found.shape == np.shape(known)
        assert np.all(found == known if tolerance == 0 else abs(found - known) <= tolerance)

    def expect_part(self, layout, array, whole, tolerance=0.0):
        interior, own = array[(..., *layout.interior)], whole[(..., *layout.slices)]
        self.expect(interior, own, tolerance * abs(whole).max() if tolerance else 0)


def random_array(seed, shape, dtype="f8"):
    generator = np.random.default_rng(seed)
    values = generator.standard_normal(shape)
    return (values + 1j * generator.standard_normal(shape) if np.dtype(dtype).kind == "c" else values).astype(
        dtype
    )


@pytest.fixture(params=["cupy" if DEVICE == "cuda" else "numpy", "torch"])
def arrays(request):
    return Arrays(request.param)


@pytest.fixture
def usual():
    return Arrays("cupy" if DEVICE == "cuda" else "numpy")


@pytest.fixture
def context():
    with penna.Context(MPI.COMM_WORLD, device=DEVICE) as made:
        yield made


@pytest.fixture
def folder():
    comm = MPI.COMM_WORLD
    path = comm.bcast(tempfile.mkdtemp() if comm.rank == 0 else None)
    yield Path(path)
    comm.barrier()
    if comm.rank == 0:
        shutil.rmtree(path)
