penna_test(model host ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} ${CMAKE_CURRENT_SOURCE_DIR}/check.sh
           ${PROJECT_SOURCE_DIR})
