! The calls on files, for each type.
module penna_2decomp_real_files
#define CELL real(mytype)
#define MPI_CELL real_type
#include "io_arrays.inc"
#undef CELL
#undef MPI_CELL
end module

module penna_2decomp_complex_files
#define CELL complex(mytype)
#define MPI_CELL complex_type
#include "io_arrays.inc"
#undef CELL
#undef MPI_CELL
end module

module penna_2decomp_real_scalars
#define CELL real(mytype)
#define MPI_CELL real_type
#include "io_scalars.inc"
#undef CELL
#undef MPI_CELL
end module

module penna_2decomp_complex_scalars
#define CELL complex(mytype)
#define MPI_CELL complex_type
#include "io_scalars.inc"
#undef CELL
#undef MPI_CELL
end module

module penna_2decomp_integer_scalars
#define CELL integer
#define MPI_CELL MPI_INTEGER
#include "io_scalars.inc"
#undef CELL
#undef MPI_CELL
end module

module penna_2decomp_logical_scalars
#define CELL logical
#define MPI_CELL MPI_LOGICAL
#include "io_scalars.inc"
#undef CELL
#undef MPI_CELL
end module
