"""`vtk_peer.py FOLDER` opens the XDMF files of output_test.cpp with the reader that ParaView has."""

import sys
from pathlib import Path

from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader


def reader_of(path):
    reader = vtkXdmfReader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    return reader


def values_of(data):
    """For each array's name, its value at each point."""
    if data.IsA("vtkMultiBlockDataSet"):
        blocks = [values_of(data.GetBlock(i)) for i in range(data.GetNumberOfBlocks())]
        return {name: values for block in blocks for name, values in block.items()}
    arrays = [data.GetPointData().GetArray(i) for i in range(data.GetPointData().GetNumberOfArrays())]
    points = range(data.GetNumberOfPoints())
    return {each.GetName(): {data.GetPoint(i): each.GetValue(i) for i in points} for each in arrays}


def at_time(reader, time):
    reader.UpdateTimeStep(time)
    return values_of(reader.GetOutputDataObject(0))


def places(xs=(0, 1, 2, 3, 4), ys=(0, 1, 2, 3), zs=(0, 1, 2), height=lambda z: z, shift=0):
    return {(-1 + x, 0.5 * y, height(z)): x + 10 * y + 100 * z + shift for x in xs for y in ys for z in zs}


def check_everything(found, height):
    assert found["u"] == places(height=height)
    assert found["plane"] == places(ys=[2], height=height)
    assert found["coarse"] == places([0, 2, 4], [1, 3], [0, 2], height)
    assert found["particles/id"] == {(i, -i, 0.5 * i): i for i in (10, 20, 21)}


def main(folder):
    check_everything(at_time(reader_of(folder / "run/all.xdmf"), 0), lambda z: z * z)
    check_everything(at_time(reader_of(folder / "run/even.xdmf"), 0), lambda z: z)
    assert at_time(reader_of(folder / "run/raw.bin.xdmf"), 0)["u"] == places(height=lambda z: z * z)

    for name, times in {"run.xdmf": (0.5, 1, 2.5), "everything.xdmf": (0, 1)}.items():
        reader = reader_of(folder / "views" / name)
        assert reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()) == times
        for time in times:
            if name == "run.xdmf":
                assert at_time(reader, time)["u"] == places(shift=time)
            else:
                check_everything(at_time(reader, time), (lambda z: z) if time else lambda z: z * z)


main(Path(sys.argv[1]))
