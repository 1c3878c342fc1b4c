! Allocating pencils. The solver deallocates them, so they cannot come from Penna's heap.
module penna_2decomp_allocate_real32
#define CELL real(real32)
#include "allocation.inc"
#undef CELL
end module

module penna_2decomp_allocate_real64
#define CELL real(real64)
#include "allocation.inc"
#undef CELL
end module

module penna_2decomp_allocate_complex32
#define CELL complex(real32)
#include "allocation.inc"
#undef CELL
end module

module penna_2decomp_allocate_complex64
#define CELL complex(real64)
#include "allocation.inc"
#undef CELL
end module

module penna_2decomp_allocate_integer
#define CELL integer
#include "allocation.inc"
#undef CELL
end module

module penna_2decomp_allocate_logical
#define CELL logical
#include "allocation.inc"
#undef CELL
end module
