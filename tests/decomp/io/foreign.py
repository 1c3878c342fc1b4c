"""`foreign.py FOLDER` writes the files of foreign_test.cpp, as other tools leave them."""

import sys
from pathlib import Path

import h5py
import numpy as np

Z, Y, X = np.indices((3, 4, 5))
PLACES = 1.0 * (X + 10 * Y + 100 * Z)
DEFAULT_FILL = 9.969209968386869e36


def with_first(values, first):
    changed = values.copy()
    changed[0, 0, 0] = first
    return changed


def write_packed(file):
    def add(name, values, fillvalue=None, **attributes):
        file.create_dataset(name, data=values, fillvalue=fillvalue).attrs.update(attributes)

    stored = (PLACES - 100) * 2
    add("scaled", stored.astype("f4"), scale_factor=[0.5], add_offset=[100.0])
    add("short", stored.astype(">i2"), scale_factor=np.float32(0.5), add_offset=np.float32(100))
    add("offset", PLACES - 7, add_offset=7)
    add("unsigned", PLACES.astype("u1").view("i1"), _Unsigned=np.bytes_("true"))
    add("wordy", PLACES, scale_factor="a(t)")
    add("default", with_first(PLACES, DEFAULT_FILL), DEFAULT_FILL)
    add("default-f4", with_first(PLACES, DEFAULT_FILL).astype("f4"), _Netcdf4Coordinates=[0, 1, 2])
    add("default-short", with_first(stored, -32767).astype("i2"), -32767, scale_factor=0.5, add_offset=100)
    add("fill", with_first(PLACES, 1e300), _FillValue=[1e300])
    add("missing", with_first(PLACES, -999.9).astype("f4"), missing_value=[-1.0, -999.9])
    add("zero-fill", PLACES, 0.0)
    add("levels", np.array([2, 4], "i2"), scale_factor=0.25)


def write_axes(file):
    file["time1"] = PLACES[None]
    file["ones"] = PLACES[None, None, ..., None]
    file.create_dataset("time3", data=np.stack([PLACES - 1, PLACES, PLACES + 1]), chunks=(2, 2, 3, 5))
    file["vector"] = np.stack([-PLACES, -PLACES, PLACES], axis=-1)
    file["both"] = np.stack([0 * file["vector"][()], file["vector"][()]])
    file["pairs"] = np.stack([PLACES, np.full(PLACES.shape, -0.5)], axis=-1).astype("f4")
    file["positions"] = PLACES[0, :, :3]
    file["column"] = PLACES[0, :, :1]


def write_types(file):
    file["f8"] = PLACES
    file["infinite"] = with_first(PLACES, np.inf).astype(">f8")
    for name, kind in {"huge": "f8", "huge-big-endian": ">f8"}.items():
        file[name] = with_first(PLACES, 1e300).astype(kind)
    file["long"] = PLACES.astype(np.longdouble)
    file["u8"] = PLACES.astype("u8")
    file["huge-i8"] = with_first(PLACES, 2**40).astype("i8")
    file["mask"] = PLACES > 100
    file["c16"] = PLACES - 0.5j
    file["huge-c16"] = with_first(PLACES, 1e300) - 0.5j


def write_attributes(file):
    file["scalar"] = 1.5
    file["title"] = "a dataset"
    file.attrs.update({"huge": 1e300, "step": 100.0, "half": 0.5, "three": [1.0, 2.0, 3.0], "yes": True})
    file.attrs.update({"digits": " 1.5\n", "fortran": np.bytes_("1.0D-1  "), "words": "déjà vu", "empty": ""})
    file.attrs["full"] = np.bytes_("no NUL")


def write_gaps(folder):
    def add_virtual(name, *sources):
        layout = h5py.VirtualLayout(PLACES.shape, "f8")
        for z, (path, dataset) in enumerate(sources):
            layout[z] = h5py.VirtualSource(path, dataset, PLACES.shape)[z]
        file.create_virtual_dataset(name, layout)

    (folder / "parts").mkdir()
    with h5py.File(folder / "parts/there.h5", "w") as file:
        file["u"] = PLACES
    with h5py.File(folder / "gaps.h5", "w") as file:
        file.attrs["penna_format"] = 1  # as a script that joins restarts copies it
        there = ("parts/there.h5", "u")
        add_virtual("whole", there, there, there)
        add_virtual("gone", there, there, ("parts/gone.h5", "u"))
        add_virtual("renamed", there, ("parts/there.h5", "v"), there)
        add_virtual("nested", there, there, (".", "gone"))
        add_virtual("hollow", there, there, (".", "unwritten"))
        add_virtual("unmapped", there, there)
        file.create_dataset("unwritten", PLACES.shape, "f8")
        file.create_dataset("begun", PLACES.shape, "f8", chunks=(2, 3, 5), compression="gzip")[:2] = PLACES[
            :2
        ]
        file.create_dataset("complete", data=PLACES, chunks=(2, 3, 2), compression="gzip")


def write_other_formats(folder):
    (folder / "classic.nc").write_bytes(b"CDF\x01" + bytes(1100))
    with h5py.File(folder / "newer.h5", "w", libver="earliest") as file:
        file["u"] = PLACES
    double = bytes(
        [0x11, 0x20, 0x3F, 0, 8, 0, 0, 0]
    )  # a datatype message of version 1, and one of version 15
    content = (folder / "newer.h5").read_bytes()
    assert content.count(double) == 1
    (folder / "newer.h5").write_bytes(content.replace(double, b"\xf1" + double[1:]))


def main(folder):
    for name, write in {
        "packed.nc": write_packed,
        "axes.h5": write_axes,
        "types.h5": write_types,
        "attributes.h5": write_attributes,
    }.items():
        with h5py.File(folder / name, "w") as file:
            write(file)
    write_gaps(folder)
    write_other_formats(folder)


main(Path(sys.argv[1]))
