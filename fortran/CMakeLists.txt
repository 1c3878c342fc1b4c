# The files in generated/ are kept in the tree, so that building needs no Python.
penna_add_library(penna_fortran EXPORT_NAME fortran OUTPUT_NAME penna_fortran PKG_CONFIG penna-fortran
    DESCRIPTION "Penna's Fortran module" FORTRAN USES penna
    SOURCES
    attributes.f90
    c_calls.f90
    constants.f90
    contexts.f90
    contiguity.F90
    datasets.f90
    ffts.f90
    fields.f90
    files.f90
    generated/c_structs.f90
    generated/generics.f90
    grids.f90
    halos.f90
    handles.f90
    heap.f90
    layouts.f90
    lists.f90
    messages.f90
    mpi.c
    particles.f90
    penna.f90
    plans.f90
    poissons.f90
    products.f90
    reductions.f90
    refusals.f90
    streams.f90
    transposes.f90
    tridiagonals.f90
    tuning.f90)
target_include_directories(penna_fortran PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

# Given a scalar for an array of any rank, gfortran reads a stride that is not there, and then does not use it.
if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    set_source_files_properties(generated/generics.f90 products.f90 PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)
endif()
