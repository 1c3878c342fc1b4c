# The pgas backend between nodes: every rank a node, and nodes of two, which mixes the routes.
set(on_host host/Wire.*:host/Proxy.*:host/Rma.*:host/Transpose.*/pgas:host/Halo.*/pgas:host/Fft.*/pgas:host/Overlap.*/pgas:host/Step.*/pgas:host/Misuse.*/pgas)
# A reduction between nodes waits on the host, so a whole step is no graph there.
set(on_cuda cuda/FarCrews.*:cuda/Rma.*:cuda/Transpose.*/pgas:cuda/Halo.*/pgas:cuda/Fft.*/pgas:cuda/Overlap.*/pgas:cuda/Gpu.AGraph*/pgas:cuda/Gpu.AHalo*/pgas:cuda/Misuse.*/pgas)

if(PENNA_HAVE_UCX)
    set(over_ucx ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=ucx PENNA_FABRIC=no UCX_TLS=tcp UCX_NET_DEVICES=lo)
    set(all_ranks 2 3 4 6)
    set(node_sizes 1 1 2 2)
    foreach(ranks node IN ZIP_LISTS all_ranks node_sizes)
        set(launch ${over_ucx} PENNA_NODE_SIZE=${node} TEST_FEWER=1 ${mpirun} ${ranks} ${suite})
        if(ranks MATCHES "3|6")
            penna_test(ucx.${ranks}-ranks network ${launch}
                       --gtest_filter=host/Rma.*:host/*.RandomLayouts*/pgas:host/Misuse.*/pgas:host/Failure.*/pgas)
        else()
            penna_test(ucx.${ranks}-ranks network ${launch}
                       --gtest_filter=${on_host}:host/Resources.*/pgas:host/Tune.*Nodes*:host/Failure.*/pgas)
            penna_test(cuda.ucx.${ranks}-ranks cuda ${launch} --gtest_filter=${on_cuda}:cuda/Failure.*/pgas)
        endif()
    endforeach()
    penna_test(ucx.12-ranks network ${over_ucx} PENNA_NODE_SIZE=4 ${mpirun} 12 ${suite}
               --gtest_filter=host/Transpose.GridsComeAndGo*)
    penna_test(ucx.casualty network ${over_ucx} PENNA_NODE_SIZE=2 ${casualty} host pgas 6 ${mpirun})
    penna_test(cuda.ucx.casualty sliced ${over_ucx} PENNA_NODE_SIZE=2 ${casualty} cuda pgas 4 ${mpirun})
    penna_test(ucx.namespaces network ${CMAKE_CURRENT_SOURCE_DIR}/namespaces.sh ${mpirun} --
               ${suite} --gtest_filter=host/Wire.*:host/*.RandomLayouts*/pgas)

    # Over a transport that reorders all that it may: support/unordered_wire.h.
    set(unordered ${over_ucx} PENNA_NODE_SIZE=1 TEST_WIRE=unordered)
    penna_test(unordered.2-ranks network ${unordered} ${mpirun} 2 ${suite} --gtest_filter=host/Unordered.*)
    penna_test(unordered.3-ranks network ${unordered} TEST_CASES=10 ${mpirun} 3 ${suite}
               --gtest_filter=host/Rma.*:host/*.RandomLayouts*/pgas:host/Transpose.BackToBack*/pgas:host/Step.*/pgas:host/Misuse.*/pgas)
endif()

if(PENNA_HAVE_VERBS)
    # The guest is emulated, and so takes fewer cases.
    set(over_verbs ${CMAKE_COMMAND} -E env PENNA_TRANSPORT=verbs PENNA_NODE_SIZE=2 TEST_CASES=3 TEST_DEADLINE=5
        TEST_LONGEST_MESSAGE=8388608 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader ${CMAKE_CURRENT_SOURCE_DIR}/verbs.sh)
    penna_test(verbs.3-ranks network ${over_verbs} ${mpirun} 3 ${suite}
               --gtest_filter=host/Verbs.*:host/Wire.*:host/Proxy.A*:host/Rma.*:host/*.RandomLayouts*/pgas:host/Transpose.BackToBack*/pgas:host/Step.*/pgas:host/Misuse.ARefused*/pgas)
    penna_test(verbs.casualty network ${over_verbs} ${casualty} host pgas 3 ${mpirun})
endif()
