# The C and Fortran fragments of the documents are compiled, though not run.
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
if(PENNA_HAVE_MPI_FORTRAN)
    penna_fragments(fortran f90 penna::fortran)
endif()
