import numpy as np
import penna
import pytest
from conftest import random_array

h5py = pytest.importorskip("h5py", reason="h5py is not installed")


@pytest.fixture
def path(context, folder):
    try:
        context.open(folder / "probe.h5", "w").discard()
    except penna.UnsupportedError as error:
        pytest.skip(str(error))
    return folder / "état.h5"


def test_h5py_and_another_layout_read_what_was_written(context, arrays, path):
    whole = random_array(1, (6, 5, 8))
    mesh, rank = context.pencils(whole.shape, halo=1), context.rank
    with context.open(path, "w", spacing=(1, 2, 3)) as file:
        file.write("flow/u", mesh, arrays.part(mesh, whole))
        file.write("plane", mesh, arrays.part(mesh, whole), part=np.s_[-2, ..., 1::3], stored="f4")
        file.write_rows("tags", arrays(np.full((rank, 3), rank))[:, 1])
        file.write_coordinates(-1, np.arange(8) ** 2)
        for name, value in {"time": 1.5, "step": 7, "box": [1, 2.5], "flow/u/unit": "µm"}.items():
            file.write_attribute(name, value)
    tags = np.repeat(range(context.size), range(context.size))
    with h5py.File(path, locking=False) as file:
        assert (file["flow/u"][...] == whole).all() and (file["tags"][...] == tags).all()
        assert np.array_equal(file["plane"], whole[4:5, :, 1::3].astype("f4"))
        assert file["coordinates/x"][7] == 49

    other = mesh.along(0)
    with context.open(path) as file:
        assert file.shape("flow/u") == whole.shape
        arrays.expect_part(other, file.read("flow/u", other, library=arrays.name), whole)
        arrays.expect(file.read_rows("tags", np.s_[:], library=arrays.name), tags)
        assert context.comm.allreduce(len(file.read_rows("tags"))) == len(tags)
        assert (file.read_attribute("time", float), file.read_attribute("step", int)) == (1.5, 7)
        assert list(file.read_attribute("box", float)) == [1, 2.5]
        assert file.read_attribute("flow/u/unit", str) == "µm"


def test_a_part_of_another_tools_dataset(context, usual, path):
    stored = random_array(2, (3, 4, 10, 5, 2), "f4")
    if context.rank == 0:
        with h5py.File(path, "w") as file:
            file["u"], file["table"] = stored, stored[0, 0, :, :, 0]
    context.comm.barrier()
    mesh, plane = context.pencils((4, 4, 5)), context.pencils((10, 5))
    with context.open(path) as file:
        usual.expect_part(
            mesh, file.read("u", mesh, "f8", part=np.s_[-1, :, 2::2, :, 1]), stored[-1, :, 2::2, :, 1]
        )
        usual.expect_part(plane, file.read("u", plane, part=np.s_[0, 3, ..., 0]), stored[0, 3, ..., 0])
        usual.expect(file.read_rows("table", np.s_[2:], column=-2), stored[0, 0, 2:, -2, 0])
    with pytest.raises(OSError, match="missing"):
        context.open(path.with_name("missing.h5"))


def test_an_error_leaves_the_old_file(context, usual, path):
    mesh = context.pencils((4, 4))
    with context.open(path, "w") as file:
        file.write("u", mesh, mesh.zeros() + 1)
    with pytest.raises(penna.ArgumentError, match="shape"), context.open(path, "w") as file:
        file.write("u", mesh, mesh.zeros())
        file.write("v", mesh, usual(np.zeros(3)))
    with pytest.raises(penna.ArgumentError, match="closed"):
        file.write_attribute("time", 0)
    with context.open(path) as file:
        usual.expect_part(mesh, file.read("u", mesh), np.ones((4, 4)))
        strip = context.pencils((3, 4))
        usual.expect_part(strip, file.read("u", strip, part=np.s_[0, 1:]), np.ones((3, 4)))


def test_a_raw_file_is_the_whole_array(context, usual, folder):
    whole = random_array(3, (3, 4, 5))
    mesh = context.pencils(whole.shape)
    with context.open(folder / "u.bin", "w", raw=True) as file:
        file.write("u", mesh, usual.part(mesh, whole))
        file.write_attribute("time", 2.0)
    assert list(np.fromfile(folder / "u.bin")) == [*whole.ravel(), 2]
    with context.open(folder / "u.bin", raw=True) as file:
        usual.expect_part(mesh, file.read("u", mesh, "f8"), whole)
        assert file.read_attribute("time", float) == 2
        file.seek(8)
        usual.expect(file.read_rows("u", np.s_[1:3], "f8"), whole.ravel()[2:4])
