# Spack's recipes take their whole vocabulary from this one import.
# ruff: noqa: F403, F405
# mypy: ignore-errors
from pathlib import Path

from spack.package import *


class Penna(CMakePackage, CudaPackage):
    """Transposes, halo updates and FFTs of 3D arrays over MPI ranks, on GPUs and CPUs."""

    # The clone that this recipe lies in.
    git = Path(__file__).resolve().parents[4].as_uri()

    version("main", branch="main")

    variant("shared", default=True, description="Shared libraries beside the static ones")
    variant("fortran", default=True, description="The Fortran modules")
    variant("fftw", default=True, description="FFTW, as a second engine for FFTs on the host")
    variant("openmp", default=True, description="Threads on the host")
    variant("hdf5", default=True, description="Restart files")
    variant("nccl", default=False, when="+cuda", description="The NCCL backends")
    variant("verbs", default=False, description="PGAS over InfiniBand and RoCE")
    variant("ucx", default=False, description="PGAS over UCX")
    variant("ofi", default=False, description="PGAS over libfabric, for Slingshot and EFA")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@3.25:", type="build")
    depends_on("mpi")
    depends_on("fftw@3: precision=float,double", when="+fftw")
    depends_on("hdf5@1.10:", when="+hdf5")
    depends_on("cuda@12.8:", when="+cuda")
    depends_on("nccl", when="+nccl")
    depends_on("rdma-core", when="+verbs")
    depends_on("hwloc@2:", when="+verbs")
    depends_on("ucx", when="+ucx")
    depends_on("libfabric@1.15:", when="+ofi")
    depends_on("googletest", type="test")

    conflicts("cuda_arch=none", when="+cuda", msg="Name the GPUs, as in cuda_arch=90")
    conflicts("platform=darwin", msg="Penna needs Linux")
    conflicts("platform=windows", msg="Penna needs Linux")

    def cmake_args(self):
        args = [
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("PENNA_FORTRAN", "fortran"),
            self.define_from_variant("PENNA_CUDA", "cuda"),
            self.define("PENNA_BUILD_TESTS", self.run_tests),
            self.define("MPI_C_COMPILER", self.spec["mpi"].mpicc),
        ]
        if self.spec.satisfies("+fortran"):
            args.append(self.define("MPI_Fortran_COMPILER", self.spec["mpi"].mpifc))
        if self.spec.satisfies("+cuda"):
            args.append(self.define("CMAKE_CUDA_ARCHITECTURES", self.spec.variants["cuda_arch"].value))

        # The build takes whatever it finds, so it is told what to leave alone.
        variants = {
            "FFTW": "fftw",
            "OpenMP": "openmp",
            "HDF5": "hdf5",
            "NCCL": "nccl",
            "verbs": "verbs",
            "hwloc": "verbs",
            "UCX": "ucx",
            "libfabric": "ofi",
        }
        without = [name for name, variant in variants.items() if not self.spec.satisfies(f"+{variant}")]
        return [*args, self.define("PENNA_WITHOUT", without)]

    @property
    def libs(self):
        shared = self.spec.satisfies("+shared")
        return find_libraries("libpenna", root=self.prefix, shared=shared, recursive=True)
