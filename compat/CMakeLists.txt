# cuDecomp's interface. 2DECOMP&FFT's has a folder of its own.
penna_add_library(penna_cudecomp EXPORT_NAME cudecomp OUTPUT_NAME cudecomp
    PKG_CONFIG penna-cudecomp DESCRIPTION "cuDecomp's C interface, carried out by Penna"
    SUBFOLDER penna-cudecomp USES penna EXPORTS cudecomp*
    HEADERS ../include/cudecomp/cudecomp.h ../include/cudecomp/cudecomp_version.h
    SOURCES
        buffers.c
        cache.c
        config.c
        descriptor.c
        geometry.c
        halo.c
        handle.c
        names.c
        queries.c
        registrations.c
        result.c
        routes.c
        search.c
        settings.c
        transpose.c
        tune.c
        workload.c)
set_target_properties(penna_cudecomp_objects PROPERTIES C_VISIBILITY_PRESET hidden)
penna_use_support(penna_cudecomp_objects)

if(PENNA_HAVE_FORTRAN)
    add_subdirectory(fortran)
endif()
if(PENNA_HAVE_MPI_FORTRAN)
    add_subdirectory(2decomp)
endif()
