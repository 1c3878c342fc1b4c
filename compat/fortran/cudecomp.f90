!> The interface of cuDecomp 0.7, carried out by Penna. cudecomp.h states the contract of each function. Here axes and
!> indices count from 1, though ranks still count from 0, and cudecompMalloc counts elements.
module cudecomp
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: int64, real32, real64
    use cudecomp_arrays
    use cudecomp_buffers
    use cudecomp_descriptors
    use cudecomp_exchanges
    use cudecomp_types
    implicit none
    private :: address_of, as_address, shape_of
end module
