# The C, CUDA and Fortran fragments of the documents are compiled, though not run.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)

function(penna_fragments language suffix library)
    add_custom_command(OUTPUT fragments.${suffix}
        COMMAND awk -v language=${language} -v out=fragments.${suffix} -f ${CMAKE_CURRENT_SOURCE_DIR}/fragments.awk
                ${CMAKE_CURRENT_SOURCE_DIR}/names.${suffix} ${pages}
        DEPENDS fragments.awk names.${suffix} ${pages} VERBATIM)
    add_library(penna-fragments-${language} OBJECT fragments.${suffix})
    target_link_libraries(penna-fragments-${language} PRIVATE ${library})
endfunction()

penna_fragments(c c penna::penna)
target_compile_options(penna-fragments-c PRIVATE -Wall -Wno-unused -Werror)
if(PENNA_HAVE_CUDA)
    penna_fragments(cuda cu penna::penna)
endif()
if(PENNA_HAVE_MPI_FORTRAN)
    penna_fragments(fortran f90 penna::fortran)
endif()

# The tutorial's are the parts of whole programs, which are run.
set(tutorial ${CMAKE_CURRENT_SOURCE_DIR}/tutorial.sh ${mpirun} --)
if(PENNA_BUILD_PROGRAMS)
    penna_test(tutorial.c host ${tutorial} $<TARGET_FILE:tutorial>)
endif()
if(PENNA_BUILD_PROGRAMS AND PENNA_HAVE_MPI_FORTRAN)
    penna_test(tutorial.fortran host ${tutorial} $<TARGET_FILE:fortran-tutorial>)
endif()
if(PENNA_PYTHON)
    penna_test(tutorial.python host ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python ${tutorial}
               ${Python_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/examples/tutorial/tutorial.py)
endif()
