/* Sums over the ranks. */
#include <penna.h>

#include <iostream>
#include <vector>

int main(int argc, char **argv)
{
    penna_context *context = nullptr;
    int rank = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    std::vector<double> values = {1, rank + 0.5};
    const bool right =
        penna_context_create(MPI_COMM_WORLD, nullptr, &context) == PENNA_OK &&
        penna_allreduce(context, values.data(), 2, PENNA_F64, PENNA_SUM, nullptr) == PENNA_OK &&
        values == std::vector<double>{2, 2};
    std::cout << (right ? "right\n" : "wrong\n") << std::flush;
    penna_context_destroy(context);
    return MPI_Finalize();
}
