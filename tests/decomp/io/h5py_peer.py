"""h5py's side of files.sh: `write FOLDER` makes files for Penna, and `read FOLDER` checks Penna's."""

import sys
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np

Z, Y, X = np.indices((3, 4, 5))
PLACES = X + 10 * Y + 100 * Z
ODD_NAME = 'flow/ρ <&> "é"'  # noqa: RUF001


def write(folder):
    with h5py.File(folder / "foreign.h5", "w") as file:
        for name, kind in {"f4": "f4", "big-endian": ">f8", "half": "f2", "u4": ">u4"}.items():
            file[name] = PLACES.astype(kind)
        file.create_dataset("deep/in/chunked", data=PLACES, dtype=">f4", chunks=(2, 3, 2), compression="gzip")
        file["c8"] = (PLACES - 0.5j).astype("c8")
        file["imag-real"] = np.rec.fromarrays([np.full(PLACES.shape, -0.5), 1.0 * PLACES], names="imag,real")
        file["pairs"] = np.rec.fromarrays([1.0 * PLACES, 1.0 * PLACES], names="u,v")
        file["plane"] = PLACES[0].astype("f4")
        file["4d"] = np.zeros((2, 3, 4, 5))
        file.create_dataset("lzf", data=1.0 * PLACES, compression="lzf")
        virtual = h5py.VirtualLayout(PLACES.shape, "f4")
        virtual[...] = h5py.VirtualSource(".", "f4", PLACES.shape)
        file.create_virtual_dataset("virtual", virtual)
        file["text"] = "words"
        damaged = file.create_dataset("damaged", data=1.0 * PLACES, chunks=(1, 2, 2), compression="gzip")
        damaged.id.write_direct_chunk((2, 2, 4), b"not deflated")
        file.attrs.update({"count": 7, "list": [1, 2], "huge": np.uint64(2**63 + 5)})
        file["deep/in"].attrs["one"] = [1.5]
    with h5py.File(folder / "future.h5", "w") as file:
        file.attrs["penna_format"] = 2


def read(folder):
    with h5py.File(folder / "état <&> 1.h5") as file:
        for name, kind in {"u": "f8", ODD_NAME: "f4", "flow/cells": "i4", "psi": "c16"}.items():
            assert file[name].dtype == kind, name
            assert np.array_equal(file[name], PLACES - 0.5j if name == "psi" else PLACES), name
        assert dict(file.attrs) == {"penna_format": 1, "time": 2.5, "phase": 1 - 2j}
        assert file["u"].attrs["step"] == 2**40

    with h5py.File(folder / "run/all.h5") as file:
        assert dict(file.attrs)["penna_format"] == 1
        assert file.attrs["solver"].decode() == "Navier-Stokes à 3D"
        assert list(file.attrs["forces"]) == [1, 2, 4]
        assert list(file["coordinates/z"]) == [0, 1, 4]
        assert file["plane"].dtype == "f4"
        assert np.array_equal(file["plane"], PLACES[:, 2:3, :])
        assert np.array_equal(file["coarse"], PLACES[::2, 1::2, ::2])
        assert list(file["particles/id"]) == [10, 20, 21]
        assert file["none/x"].shape == (0,)
    assert np.array_equal(np.fromfile(folder / "run/raw.bin", "f8", offset=24).reshape(PLACES.shape), PLACES)

    (grid,) = ElementTree.parse(folder / "état <&> 1.xdmf").iterfind("Domain/Grid")
    assert grid.find("Topology").get("Dimensions") == "3 4 5"
    assert [item.text for item in grid.find("Geometry")] == ["0 0 -1", "0.25 1 1"]
    sources = {field.get("Name"): field[0].text for field in grid.iterfind("Attribute")}
    assert sources == {name: f"./état <&> 1.h5:/{name}" for name in ("u", ODD_NAME, "flow/cells")}


{"write": write, "read": read}[sys.argv[1]](Path(sys.argv[2]))
