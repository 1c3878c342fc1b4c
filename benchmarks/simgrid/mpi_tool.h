/* SMPI lacks MPI's tool interface, which Penna calls only under Open MPI. Here it fails to start.
 * scripts/simulate-grids includes this ahead of each of the library's files. */
#ifndef BENCHMARKS_SIMGRID_MPI_TOOL_H
#define BENCHMARKS_SIMGRID_MPI_TOOL_H

typedef void *MPI_T_cvar_handle;

#define MPI_T_CVAR_HANDLE_NULL NULL
#define MPI_T_init_thread(...) MPI_T_ERR_CANNOT_INIT
#define MPI_T_cvar_get_index(...) MPI_T_ERR_NOT_INITIALIZED
#define MPI_T_cvar_handle_alloc(...) MPI_T_ERR_NOT_INITIALIZED
#define MPI_T_cvar_read(...) MPI_T_ERR_NOT_INITIALIZED
#define MPI_T_cvar_handle_free(...) MPI_T_ERR_NOT_INITIALIZED
#define MPI_T_finalize() MPI_T_ERR_NOT_INITIALIZED

#endif
