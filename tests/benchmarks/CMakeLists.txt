# penna-bench check, on sound routes and on planted faults.
if(NOT PENNA_BUILD_PROGRAMS)
    return()
endif()

add_library(penna-test-faults MODULE faults.c)
target_compile_definitions(penna-test-faults PRIVATE _GNU_SOURCE)
target_link_libraries(penna-test-faults PRIVATE penna_mpi ${CMAKE_DL_LIBS})

set(loopback UCX_TLS=tcp UCX_NET_DEVICES=lo FI_PROVIDER=tcp FI_TCP_IFACE=lo PENNA_FABRIC=no)
function(penna_check_test name label memory script)
    penna_test(${name} ${label} ${CMAKE_COMMAND} -E env FAULTS=$<TARGET_FILE:penna-test-faults> ${ARGN}
               ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${programs} ${memory} ${mpirun})
endfunction()

set(transports "")
if(PENNA_HAVE_UCX)
    string(APPEND transports " ucx")
endif()
if(PENNA_HAVE_LIBFABRIC)
    string(APPEND transports " ofi")
endif()
foreach(memory host cuda)
    penna_check_test(${memory}.check ${memory} ${memory} check.sh)
endforeach()
penna_check_test(network.check network host check-network.sh ${loopback} "TRANSPORTS=${transports}")
penna_check_test(cuda.network.check cuda cuda check-network.sh ${loopback} "TRANSPORTS=${transports}")
penna_check_test(host.check.lost-stores host host check-lost-stores.sh)

find_library(UCP_LIBRARY ucp HINTS ${UCX_INCLUDE_DIR}/../lib)
if(PENNA_HAVE_UCX AND UCP_LIBRARY)
    add_library(penna-test-faulty-ucx MODULE faulty_ucx.c)
    target_compile_definitions(penna-test-faulty-ucx PRIVATE _GNU_SOURCE)
    target_include_directories(penna-test-faulty-ucx SYSTEM PRIVATE ${UCX_INCLUDE_DIR})
    target_link_options(penna-test-faulty-ucx PRIVATE LINKER:--no-as-needed)
    target_link_libraries(penna-test-faulty-ucx PRIVATE ${UCP_LIBRARY} ${CMAKE_DL_LIBS})
    penna_check_test(ucx.check.faults network host check-adapter.sh ${loopback} "TRANSPORTS=${transports}"
                     FAULTY_UCX=$<TARGET_FILE:penna-test-faulty-ucx>)
else()
    penna_test(ucx.check.faults network ${CMAKE_COMMAND} -E echo "All skipped: it needs UCX's header and library")
endif()

if(PENNA_HAVE_VERBS)
    penna_test(verbs.check network ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=verbs PENNA_NODE_SIZE=1 OMPI_MCA_pml=ob1
               OMPI_MCA_btl=self,vader ${PROJECT_SOURCE_DIR}/tests/pgas/transports/verbs.sh
               ${mpirun} 2 $<TARGET_FILE:penna-bench> check --memory host --backend pgas --deadline 60)
    set_tests_properties(verbs.check PROPERTIES PASS_REGULAR_EXPRESSION "verbs +pgas +passed .* 1  .*verbs: rxe0.*1 passed, 0 failed")
endif()
