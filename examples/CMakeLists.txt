add_executable(first-steps first-steps.c)
target_link_libraries(first-steps PRIVATE penna)
penna_warn(first-steps)

# One source serves both processors: nvcc compiles it where there is CUDA, and the C++ compiler elsewhere.
function(penna_solver name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE penna)
    if(PENNA_HAVE_CUDA)
        set_source_files_properties(${name}.cpp PROPERTIES LANGUAGE CUDA)
        target_compile_options(${name} PRIVATE --extended-lambda)
    endif()
endfunction()

if(CMAKE_CXX_COMPILER)
    penna_solver(heat)
    penna_solver(taylor-green)
endif()
