! The functions of penna.h, mpi.c and support/fortran.h, as C declares them.
module penna_c_calls
    use penna_c_structs
    implicit none

    interface
        include "generated/c_calls.inc"

        integer(c_int) function c_context_create(comm, options, context) &
            bind(C, name="penna_fortran_context_create")
            import
            integer(c_int), value :: comm
            type(c_context_options), intent(in) :: options
            type(c_ptr), intent(inout) :: context
        end function

        integer(c_int) function c_grid_communicators(grid, row, column) &
            bind(C, name="penna_fortran_grid_communicators")
            import
            type(c_ptr), value :: grid
            integer(c_int), intent(inout) :: row, column
        end function

        subroutine c_abort() bind(C, name="penna_fortran_abort")
        end subroutine

        logical(c_bool) function c_shape_fits(rank, array, layout) bind(C, name="support_shape_fits")
            import
            integer(c_int), value :: rank
            integer(c_int64_t), intent(in) :: array(*), layout(4)
        end function

        logical(c_bool) function c_shape_complain(name, rank, array, layout) bind(C, name="support_shape_complain")
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int), value :: rank
            integer(c_int64_t), intent(in) :: array(*), layout(4)
        end function

        integer(c_intptr_t) function c_acc_stream(queue) bind(C, name="support_acc_stream")
            import
            integer(c_int32_t), value :: queue
        end function
    end interface
end module
