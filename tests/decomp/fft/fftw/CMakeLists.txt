# Host FFTs beside the solver's own FFTW, or MKL.
if(FFTW_SHARED_FOUND)
    cmake_path(GET FFTW_DOUBLE_LIBRARY PARENT_PATH folder)
    find_library(FFTW_THREADS_LIBRARY fftw3_threads PATHS ${folder} NO_DEFAULT_PATH)
    target_sources(penna-tests PRIVATE private_copy_test.cpp solver_test.cpp)
    target_compile_definitions(penna-tests PRIVATE TEST_HAVE_FFTW_THREADS=$<BOOL:${FFTW_THREADS_LIBRARY}>
                                                   TEST_FFTW_FILE="${FFTW_DOUBLE_FILE}")
    if(FFTW_THREADS_LIBRARY)
        target_link_libraries(penna-tests PRIVATE ${FFTW_THREADS_LIBRARY})
    endif()
    target_link_libraries(penna-tests PRIVATE FFTW::serial) # the solver's, and accuracy_test.cpp's reference
endif()

add_library(penna-mock-mkl SHARED mock_mkl.c)
add_library(penna-hide-fftw MODULE hide_fftw.c)
target_compile_definitions(penna-hide-fftw PRIVATE _GNU_SOURCE)
add_executable(penna-mkl-solver mkl_solver.c)
target_link_libraries(penna-mkl-solver PRIVATE penna-mock-mkl penna m)

if(PENNA_BUILD_PROGRAMS)
    penna_test(host.fft-engines host ${CMAKE_COMMAND} -E env HAVE_FFTW=$<BOOL:${FFTW_SHARED_FOUND}>
               HIDE_FFTW=$<TARGET_FILE:penna-hide-fftw> ${CMAKE_CURRENT_SOURCE_DIR}/engines.sh ${programs} host ${mpirun})
endif()
