# The pgas backend between nodes: every rank a node, and nodes of two, which mixes the routes.
set(pgas backend=pgas+backend=auto)
set(on_host --labels=host,internode,${pgas})
set(on_cuda --labels=cuda,internode,${pgas},-resources,-autotune)

if(PENNA_HAVE_UCX)
    set(over_ucx ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=ucx PENNA_FABRIC=no UCX_TLS=tcp UCX_NET_DEVICES=lo)
    set(all_ranks 2 3 4 6)
    set(node_sizes 1 1 2 2)
    foreach(ranks node IN ZIP_LISTS all_ranks node_sizes)
        set(launch ${over_ucx} PENNA_NODE_SIZE=${node} TEST_FEWER=1 ${mpirun} ${ranks} ${suite})
        if(ranks MATCHES "3|6")
            penna_test(ucx.${ranks}-ranks network ${launch} ${on_host},rma+random+misuse+failure+reduce)
        else()
            penna_test(ucx.${ranks}-ranks network ${launch} ${on_host})
            penna_test(cuda.ucx.${ranks}-ranks cuda ${launch} ${on_cuda})
        endif()
    endforeach()
    penna_test(ucx.12-ranks network ${over_ucx} PENNA_NODE_SIZE=4 ${mpirun} 12 ${suite} --labels=host,12-ranks)

    penna_test(ucx.probe network ${over_ucx} PENNA_NODE_SIZE=1 ${mpirun} 4 ${suite} --labels=host,probe)
    penna_test(ucx.peers network ${over_ucx} PENNA_NODE_SIZE=1 ${mpirun} 16 ${suite} --labels=host,peers)

    # Nodes of three have groups of two ranks and of one.
    set(two_levels ${over_ucx} PENNA_TWO_LEVELS=always)
    set(gathered random+two-levels+back-to-back+fft+step,-large)
    penna_test(ucx.two-levels network ${two_levels} PENNA_NODE_SIZE=3 TEST_CASES=8 ${mpirun} 6 ${suite}
               ${on_host},${gathered})
    penna_test(cuda.ucx.two-levels cuda ${two_levels} PENNA_NODE_SIZE=2 TEST_CASES=8 ${mpirun} 4 ${suite}
               ${on_cuda},random+two-levels+back-to-back+gpu)
    penna_test(ucx.32-ranks network ${two_levels} PENNA_NODE_SIZE=4 TEST_CASES=2 ${mpirun} 32 ${suite}
               ${on_host},random+two-levels,-rma)
    penna_test(ucx.rank-failure network ${over_ucx} PENNA_NODE_SIZE=2 ${rank_failure} host pgas 6 ${mpirun})
    if(PENNA_HAVE_CUDA)
        penna_test(cuda.ucx.rank-failure sliced ${over_ucx} PENNA_NODE_SIZE=2 ${rank_failure} cuda pgas 4 ${mpirun})
    endif()
    penna_test(ucx.namespaces network ${CMAKE_CURRENT_SOURCE_DIR}/pgas/transports/namespaces.sh ${mpirun} --
               ${suite} ${on_host},lanes+random)

    # Over a transport that reorders all that it may: support/unordered_transport.h.
    set(unordered ${over_ucx} PENNA_NODE_SIZE=1 TEST_TRANSPORT=unordered)
    penna_test(unordered.2-ranks network ${unordered} ${mpirun} 2 ${suite} --labels=host,unordered)
    penna_test(unordered.3-ranks network ${unordered} TEST_CASES=10 ${mpirun} 3 ${suite}
               ${on_host},rma+random+back-to-back+step+misuse+reduce)
endif()

if(PENNA_HAVE_LIBFABRIC)
    # ofi_rxm fills its receive buffers for each context, and takes less long over small ones.
    set(over_ofi ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=ofi PENNA_FABRIC=no PENNA_ADAPTERS=lo TEST_FEWER=1
        FI_TCP_IFACE=lo FI_SOCKETS_IFACE=lo FI_OFI_RXM_MSG_RX_SIZE=16 FI_OFI_RXM_BUFFER_SIZE=1024)
    penna_test(ofi.modes network ${over_ofi} FI_PROVIDER=tcp PENNA_NODE_SIZE=1 ${mpirun} 2 ${suite}
               --labels=host,ofi)
    penna_test(ofi.peers network ${over_ofi} FI_PROVIDER=tcp PENNA_NODE_SIZE=1 ${mpirun} 8 ${suite}
               --labels=host,peers)
    foreach(provider tcp sockets)
        set(mixed ${over_ofi} FI_PROVIDER=${provider} PENNA_NODE_SIZE=2)
        penna_test(ofi.${provider}.3-ranks network ${mixed} ${mpirun} 3 ${suite}
                   ${on_host},lanes+proxy+rma+random+back-to-back+step+refusal+failure+reduce,-heap-growth)
        # The leak check makes hundreds of contexts.
        penna_test(ofi.${provider}.4-ranks network ${mixed} ${mpirun} 4 ${suite} ${on_host},-leak-check)
        penna_test(ofi.${provider}.rank-failure network ${mixed} ${rank_failure} host pgas 4 ${mpirun})
    endforeach()
    set(mixed ${over_ofi} FI_PROVIDER=tcp PENNA_NODE_SIZE=2)
    penna_test(cuda.ofi.4-ranks cuda ${mixed} ${mpirun} 4 ${suite} ${on_cuda})
    if(PENNA_HAVE_CUDA)
        penna_test(cuda.ofi.rank-failure sliced ${mixed} ${rank_failure} cuda pgas 4 ${mpirun})
    endif()
endif()

if(PENNA_HAVE_VERBS)
    # The guest is emulated, and so takes fewer cases.
    set(over_verbs ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=verbs PENNA_NODE_SIZE=2 TEST_CASES=3 TEST_DEADLINE=5
        TEST_LONGEST_MESSAGE=8388608 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
        ${CMAKE_CURRENT_SOURCE_DIR}/pgas/transports/verbs.sh)
    penna_test(verbs.3-ranks network ${over_verbs} ${mpirun} 3 ${suite}
               --labels=host,verbs ${on_host},lanes+proxy+rma+random+back-to-back+step+refusal,-heap-growth)
    penna_test(verbs.rank-failure network ${over_verbs} ${rank_failure} host pgas 3 ${mpirun})
endif()
