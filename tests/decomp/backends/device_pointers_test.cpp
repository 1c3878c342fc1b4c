/* Which MPI libraries are given device pointers. Most are described, since they are not at hand. */
#include "tests/support/fixture.h"

namespace
{

mpi_library library_called(const char *version)
{
    mpi_library library{};

    std::snprintf(library.version, sizeof library.version, "%s", version);
    return library;
}

mpi_library open_mpi_with_cuda()
{
    mpi_library library = library_called("Open MPI v4.1.6, package: Open MPI, ident: 4.1.6");

    library.claims_cuda = library.cuda_enabled = true;
    return library;
}

#define EXPECT_UNSAFE(library, remedy) EXPECT_FAILS(mpi_library_check(&(library)), PENNA_UNSUPPORTED, remedy)

TEST(DevicePointers, CrayAndMvapichTakeThemByTheirOwnSwitchAlone)
{
    const std::vector<std::pair<const char *, const char *>> switches = {
        {"MPI VERSION    : CRAY MPICH version 8.1.28.2 (ANL base 3.4a2)", "MPICH_GPU_SUPPORT_ENABLED"},
        {"MVAPICH2 Version      :\t2.3.7", "MV2_USE_CUDA"},
        {"MVAPICH Version:\t4.0", "MVP_ENABLE_GPU"},
    };

    for (const auto &[version, own] : switches) {
        const mpi_library library = library_called(version);

        for (const auto &each : switches) {
            const Setting off(own, "0");
            const Setting on(each.second, "1");

            if (each.second == own)
                OK(mpi_library_check(&library));
            else
                EXPECT_UNSAFE(library, own + std::string("=1"));
        }
    }
}

TEST(DevicePointers, OpenMpisClaimIsNotEnough)
{
    const Setting another_librarys("MPICH_GPU_SUPPORT_ENABLED", "1");
    mpi_library library = open_mpi_with_cuda();

    library.uses_ob1 = true; // as Ubuntu 24.04 has it
    EXPECT_UNSAFE(library, "btl smcuda");
    library.prefers_smcuda = true;
    OK(mpi_library_check(&library));
    library.uses_ob1 = false;
    EXPECT_UNSAFE(library, "pml ob1");
    library.cuda_enabled = false;
    EXPECT_UNSAFE(library, "--mca opal_cuda_support 1");
}

TEST(DevicePointers, UcxMustHaveItsCudaTransportsAndBeAllowedThem)
{
    mpi_library open_mpi = open_mpi_with_cuda();
    mpi_library mpich = library_called("MPICH Version:      4.2.3\nMPICH Device:       ch4:ucx\n");

    EXPECT_UNSAFE(mpich, "a build with CUDA");
    open_mpi.uses_ucx = open_mpi.prefers_smcuda = mpich.claims_cuda = true;
    for (mpi_library library : {open_mpi, mpich}) {
        EXPECT_UNSAFE(library, "UCX 1.13 or later, built with CUDA");
        library.ucx_has_cuda = true;
        for (const char *allowed : {"", "all", "rc,cuda_copy,cuda_ipc", "^tcp", "rc,cuda", "^cuda_ipc"}) {
            const Setting transports("UCX_TLS", allowed);

            OK(mpi_library_check(&library));
        }
        for (const char *refused : {"rc,sm", "^cuda", "rc,sm,cuda_ipc", "^tcp,cuda_copy"}) {
            const Setting transports("UCX_TLS", refused);

            EXPECT_UNSAFE(library, "UCX_TLS");
        }
    }
}

TEST(DevicePointers, AnUnknownLibraryIsGivenNone)
{
    mpi_library library = library_called("FUJITSU MPI Library 4.0.0");

    library.claims_cuda = true;
    EXPECT_UNSAFE(library, "not known");
}

TEST(DevicePointers, TheSettingDecides)
{
    library_settings settings{};
    const Setting no("PENNA_CUDA_AWARE_MPI", "off");

    OK(settings_read(&settings));
    EXPECT_FAILS(mpi_check_device_pointers(&settings), PENNA_UNSUPPORTED, "PENNA_CUDA_AWARE_MPI is no");
    const Setting yes("PENNA_CUDA_AWARE_MPI", "1");
    OK(settings_read(&settings));
    OK(mpi_check_device_pointers(&settings));
}

TEST(DevicePointers, AskingOpenMpiFindsOneLayerInUseAndKeepsItsThreadLevel)
{
    mpi_library library{};
    std::array<int, 2> levels{};

    MPI_Query_thread(levels.data());
    mpi_library_inspect(&library);
    MPI_Query_thread(&levels[1]);
    if (std::string(library.version).find("Open MPI") == std::string::npos)
        GTEST_SKIP() << "it needs Open MPI";
    EXPECT_EQ(levels[0], levels[1]);
    EXPECT_FALSE(library.uses_ob1 && library.uses_ucx);
    EXPECT_TRUE(library.claims_cuda || !library.prefers_smcuda);
}

} // namespace
