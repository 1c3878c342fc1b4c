/* Sums over the ranks, and tidies up too late, as a destructor in main() would. */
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
    bool right = penna_context_create(MPI_COMM_WORLD, nullptr, &context) == PENNA_OK &&
                 penna_allreduce(context, values.data(), 2, PENNA_F64, PENNA_SUM, nullptr) == PENNA_OK &&
                 values == std::vector<double>{2, 2};
    void *array = nullptr;
    right = right && penna_alloc(context, 8, &array) == PENNA_OK;
    MPI_Finalize();
    right = right && penna_free(context, array) == PENNA_INVALID_ARGUMENT &&
            penna_context_destroy(context) == PENNA_INVALID_ARGUMENT;
    std::cout << (right ? "right\n" : "wrong\n") << std::flush;
    return 0;
}
