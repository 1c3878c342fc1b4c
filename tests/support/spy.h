/* Watches the library's calls of MPI, through MPI's profiling interface. */
#pragma once

#include <functional>

/** While one lives, it is told of these. */
struct Spy {
    /** Each buffer that is handed to MPI with cells in it or for it. */
    std::function<void(const void *buffer)> on_buffer;
    /** The first byte of each message that MPI_Ialltoallv is about to send. */
    std::function<void(char *message)> on_alltoall;
    /** Each of set-up's reductions, such as the agreement that every allocation has. */
    std::function<void()> on_agreement;
    /** Each collective of set-up. If it returns false, the call fails and MPI never hears of it. */
    std::function<bool()> on_collective;

    Spy();
    Spy(const Spy &) = delete;
    ~Spy();
};
