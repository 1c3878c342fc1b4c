foreach(name first-steps heat poisson cavity)
    add_executable(fortran-${name} ${name}.f90)
    target_link_libraries(fortran-${name} PRIVATE penna::fortran)
    penna_warn(fortran-${name})
endforeach()

add_executable(fortran-tutorial ../tutorial/tutorial.f90)
target_link_libraries(fortran-tutorial PRIVATE penna::fortran)
penna_warn(fortran-tutorial)
