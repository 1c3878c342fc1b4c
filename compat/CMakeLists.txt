# cuDecomp's interface. It links libpenna as any program does, and so can use nothing but penna.h.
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
        space_host.c
        team.c
        transpose.c
        tune.c
        workload.c
        ../support/flag.c)
set_target_properties(penna_cudecomp_objects PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(penna_cudecomp_objects PRIVATE ${PROJECT_SOURCE_DIR})

if(PENNA_HAVE_CUDA)
    target_sources(penna_cudecomp_objects PRIVATE space_cuda.c)
    target_link_libraries(penna_cudecomp_objects PRIVATE CUDA::cudart_static)
else()
    target_sources(penna_cudecomp_objects PRIVATE space_no_cuda.c)
endif()

if(PENNA_HAVE_FORTRAN)
    add_subdirectory(fortran)
endif()
add_subdirectory(bench)
