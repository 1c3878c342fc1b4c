if(NOT PENNA_PYTHON)
    penna_test(python host ${CMAKE_COMMAND} -E echo "All skipped: PENNA_PYTHON is OFF; scripts/test --all turns it on")
    return()
endif()

set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1
           PYTHON=${Python_EXECUTABLE} SOURCE=${PROJECT_SOURCE_DIR} CC=${CMAKE_C_COMPILER})
set(pytest ${Python_EXECUTABLE} -m pytest -x -q -rs --color=no -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
foreach(ranks 1 2 3 4)
    set(selection "")
    if(ranks MATCHES "1|2") # PyTorch's checks of gradients take half of the time
        set(selection --ignore=${CMAKE_CURRENT_SOURCE_DIR}/test_autograd.py)
    endif()
    penna_test(python.${ranks}-ranks host ${python} ${mpirun} ${ranks} ${pytest} ${selection})
endforeach()
penna_test(python.programs host ${python} ${CMAKE_CURRENT_SOURCE_DIR}/programs.sh ${mpirun})
