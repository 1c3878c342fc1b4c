# The proxy under the thread sanitizer. Its thread runs only code of pgas/, so only that is compiled again.
include(CheckSourceCompiles)
block()
    set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
    check_source_compiles(C "int main(void) { return 0; }" PENNA_THREAD_SANITIZER)
endblock()
if(NOT PENNA_THREAD_SANITIZER OR NOT PENNA_HAVE_UCX)
    penna_test(proxy.threads network ${CMAKE_COMMAND} -E echo "All skipped: it needs UCX and -fsanitize=thread")
    return()
endif()

get_target_property(sources penna_objects SOURCES)
list(FILTER sources INCLUDE REGEX "^${PROJECT_SOURCE_DIR}/pgas/.*\\.c$")
add_executable(penna-proxy-tests ../pgas/network/proxy_test.cpp ${sources} $<TARGET_OBJECTS:penna-test-support>
               "$<FILTER:$<TARGET_OBJECTS:penna_objects>,EXCLUDE,penna_objects.dir/(./)?pgas/.*\\.c\\.o>")
set_target_properties(penna-proxy-tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # or the linter reads them twice
foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
    set_property(TARGET penna-proxy-tests PROPERTY ${property} $<TARGET_PROPERTY:penna_objects,${property}>)
endforeach()
target_compile_options(penna-proxy-tests PRIVATE -O1 -g -fsanitize=thread -Wno-tsan)
target_link_options(penna-proxy-tests PRIVATE -fsanitize=thread $<TARGET_PROPERTY:penna-test-support,INTERFACE_LINK_OPTIONS>)
target_link_libraries(penna-proxy-tests PRIVATE GTest::gtest $<TARGET_PROPERTY:penna_objects,INTERFACE_LINK_LIBRARIES>)

# The sanitizer cannot live with a wide choice of addresses, nor with UCX's hooks in mmap.
penna_test(proxy.threads network ${over_ucx} PENNA_NODE_SIZE=1 UCX_MEM_EVENTS=no
           TSAN_OPTIONS=${sanitizer_options}:halt_on_error=1 ${mpirun} 2 setarch -R $<TARGET_FILE:penna-proxy-tests>)
