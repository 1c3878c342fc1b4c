! Contexts, grids, layouts and the heap: what their options do, and what their queries say.
module objects_test
    use, intrinsic :: iso_c_binding
    use checks
    implicit none
    private
    public :: test_objects, test_indices

    !> penna_layout_info, as penna.h has it.
    type, bind(C) :: c_info
        integer(c_size_t) :: size
        integer(c_int64_t) :: dims(3), start(3), extent(3), shape(3), stride(3), first, count, halos(6)
        integer(c_int32_t) :: order(3), reserved
    end type

    interface
        integer(c_int) function c_query(layout, rank, info) bind(C, name="penna_layout_query")
            import
            type(c_ptr), value :: layout
            integer(c_int), value :: rank
            type(c_info), intent(inout) :: info
        end function
    end interface

contains

    subroutine test_objects(context)
        type(penna_context), intent(in) :: context

        call test_basics()
        call test_context(context)
        call test_old_communicators()
        call test_grid(context)
        call test_layout(context)
        call test_heap(context)
        call test_empty_ranks(context)
        call test_reductions(context)
    end subroutine

    subroutine test_basics()
        character(32) :: version

        write (version, "(i0, '.', i0, '.', i0)") PENNA_VERSION_MAJOR, PENNA_VERSION_MINOR, PENNA_VERSION_PATCH
        call check(penna_version()//"$" == trim(version)//"$", "the version")
        call check(penna_status_name(PENNA_BUSY)//"$" == "PENNA_BUSY$", "a status's name")
        call check(penna_type_size(PENNA_C128) == 16 .and. penna_type_size(PENNA_BYTES(24)) == 24, "sizes of cells")
        call check(penna_type_size(PENNA_BYTES(-2)) == 0, "a negative size is no type")
    end subroutine

    subroutine test_context(context)
        type(penna_context), intent(in) :: context
        type(penna_context) :: limited
        type(penna_context_info) :: info
        type(penna_feature) :: feature
        real(real32), pointer :: array(:)
        integer :: i, found, status

        call penna_context_query(context, info)
        call check(info%rank == me .and. info%ranks == ranks .and. info%mapped_ranks == ranks, "the ranks")
        call check(info%memory == PENNA_MEMORY_HOST .and. info%heap_used <= info%heap_size, "the memory")
        call penna_context_status(context, status)
        call check(status == PENNA_OK, "the context's status")

        found = 0
        do i = 1, 1000
            call penna_context_feature(context, i, feature)
            if (feature%name == "") exit
            if (i == 1) call check(feature%name == "host" .and. feature%chosen, "the first feature")
            if (feature%kind == "backend" .and. feature%name == "mpi-p2p" .and. feature%available) found = found + 1
        end do
        call check(found == 1 .and. i < 1000, "the features list mpi-p2p once, and end")

        call penna_context_create(MPI_COMM_WORLD, limited, penna_context_options(heap_limit=2**22, timeout=30))
        call penna_alloc(limited, 2**21, array, status)
        call check(status == PENNA_NO_MEMORY .and. .not. associated(array), "the heap's limit")
        call penna_context_destroy(limited)
        call check(.not. c_associated(limited%handle), "a destroyed context is forgotten")
        call penna_context_destroy(limited)
    end subroutine

    !> Integer communicators, as `use mpi` has them, over a part of the ranks.
    subroutine test_old_communicators()
        type(penna_context) :: context
        type(penna_context_info) :: info
        type(penna_grid) :: grid
        type(MPI_Comm) :: half, row, column
        integer :: members

        call MPI_Comm_split(MPI_COMM_WORLD, mod(me, 2), me, half)
        call penna_context_create(half%MPI_VAL, context)
        call penna_context_query(context, info)
        call check(info%rank == me / 2 .and. info%ranks == (ranks + 1 - mod(me, 2)) / 2, "half of the ranks")
        call penna_grid_create(context, penna_grid_options([4, 4, 4], [1, 0]), grid)
        call penna_grid_communicators(grid, row%MPI_VAL, column%MPI_VAL)
        call MPI_Comm_size(row, members)
        call check(members == info%ranks, "a row as an integer")
        call MPI_Comm_size(column, members)
        call check(members == 1, "a column as an integer")
        call penna_context_destroy(context)
        call MPI_Comm_free(half)
    end subroutine

    subroutine test_grid(context)
        type(penna_context), intent(in) :: context
        type(penna_grid_options) :: options
        type(penna_grid) :: grid
        type(penna_grid_info) :: info
        type(penna_layout) :: layout
        type(penna_layout_info) :: cells
        type(MPI_Comm) :: row, column
        integer :: rows, columns, rank, i

        columns = merge(2, 1, ranks == 4)
        rows = ranks / columns
        options = penna_grid_options([20, 21, 22], [rows, columns], PENNA_COLUMN_MAJOR)
        options%x_over_rows = [(1, i=2, rows), 21 - rows]
        options%y_over_rows = [(2, i=2, rows), 23 - 2 * rows]
        options%y_over_columns = [(3, i=2, columns), 24 - 3 * columns]
        options%z_over_columns = [(4, i=2, columns), 26 - 4 * columns]
        call penna_grid_create(context, options, grid)
        call penna_grid_query(grid, info)
        call check(all(info%dims == [20, 21, 22]) .and. all(info%ranks == [rows, columns]), "the grid's size")
        call check(all(info%position == [mod(me, rows), me / rows]), "the position in a column-major grid")
        call check(info%rank_order == PENNA_COLUMN_MAJOR, "the rank order")

        call penna_layout_pencil(grid, PENNA_X, layout)
        call penna_layout_query(layout, cells)
        call check(all(cells%start == 1 + [0, 2 * info%position(1), 4 * info%position(2)]), "the splits of X pencils")
        call penna_layout_pencil(grid, PENNA_Z, layout)
        call penna_layout_query(layout, cells)
        call check(all(cells%start == 1 + [info%position(1), 3 * info%position(2), 0]), "the splits of Z pencils")

        call penna_grid_communicators(grid, row, column)
        call MPI_Comm_rank(row, rank)
        call check(rank == info%position(2), "the row's communicator")
        call MPI_Comm_rank(column, rank)
        call check(rank == info%position(1), "the column's communicator")
        call penna_grid_neighbour(grid, PENNA_X, PENNA_Y, -1, .false., rank)
        call check(rank == merge(-1, me - 1, info%position(1) == 0), "the neighbour below")
        call penna_grid_neighbour(grid, PENNA_X, PENNA_Z, 1, .true., rank)
        call check(rank == mod(me + rows, ranks), "the periodic neighbour above")
        call penna_grid_destroy(grid)
        call check(.not. c_associated(grid%handle), "a destroyed grid is forgotten")
    end subroutine

    subroutine test_layout(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: layout
        type(penna_layout_info) :: info
        integer :: rank

        call penna_layout_brick(context, [5, 3 * ranks, 7], [1, 1 + 3 * me, 1], [5, 3, 7], layout, &
                                penna_layout_options([PENNA_Y, PENNA_Z, PENNA_X], [1, 2, 3], [0, 1, 0], [0, 0, 2]))
        call penna_layout_query(layout, info)
        call check(all(info%start == [1, 1 + 3 * me, 1]) .and. all(info%extent == [5, 3, 7]), "a brick's cells")
        call check(all(info%shape == [6, 6, 12]) .and. all(info%stride == [72, 1, 6]), "its shape and strides")
        call check(info%first == 1 + 72 + 2 + 3 * 6 .and. info%count == 432, "its first element, and their count")
        call check(all(info%halo_low == [1, 2, 3]) .and. all(info%halo_high == [0, 1, 0]), "its halos")
        call check(all(info%order == [2, 3, 1]), "its order")
        call check(all(info%lower == [-1, -2, 0]) .and. all(info%upper == [4, 9, 5]), "its bounds")

        call penna_layout_query(layout, info, rank=ranks - 1)
        call check(info%start(PENNA_Y) == 3 * ranks - 2, "another rank's brick")
        call penna_layout_owner(layout, [5, 3, 7], rank)
        call check(rank == 0, "the owner of the first brick's last cell")
        call penna_layout_owner(layout, info%start, rank)
        call check(rank == ranks - 1, "the owner of the last brick's first cell")
        call penna_layout_destroy(layout)
        call check(.not. c_associated(layout%handle), "a destroyed layout is forgotten")
    end subroutine

    !> Axes, cells and elements count from 1, and ranks from 0, as in MPI.
    subroutine test_indices(context)
        type(penna_context), intent(in) :: context
        type(penna_grid) :: grid
        type(penna_layout) :: pencils(3)
        type(penna_layout_info) :: info
        type(penna_plan) :: plan
        type(c_info) :: c
        real(real64), allocatable :: moved(:, :, :)
        integer :: axis, rank, first, last

        call penna_grid_create(context, penna_grid_options([7, 6, 5], [2 - mod(ranks, 2), 0]), grid)
        do axis = PENNA_X, PENNA_Z
            call penna_layout_pencil(grid, axis, pencils(axis), &
                                     penna_layout_options(cshift([1, 2, 3], axis - 1), halo_low=[1, 0, 2]))
            do rank = 0, ranks - 1
                c%size = c_sizeof(c)
                call check(c_query(pencils(axis)%handle, rank, c) == PENNA_OK, "C's query")
                call penna_layout_query(pencils(axis), info, rank=rank)
                call check(c%extent(axis) == c%dims(axis) .and. c%order(1) == axis - 1, "the axis that C is given")
                call check(all(info%start == c%start + 1) .and. info%first == c%first + 1, "indices are C's, plus 1")
                call check(all(info%order == c%order + 1), "axes are C's, plus 1")
                call check(all(info%extent == c%extent .and. info%shape == c%shape .and. info%stride == c%stride) &
                           .and. info%count == c%count, "sizes are C's")
                call penna_layout_owner(pencils(axis), c%start + 1, first)
                call penna_layout_owner(pencils(axis), c%start + c%extent, last)
                call check(first == rank .and. last == rank, "the owner of a pencil's corners")
            end do
        end do
        do axis = PENNA_Y, PENNA_Z
            call penna_plan_transpose(pencils(axis - 1), pencils(axis), PENNA_F64, plan)
            allocate (moved, mold=numbered(pencils(axis)))
            moved = poison
            call penna_transpose(plan, numbered(pencils(axis - 1)), moved)
            call check(all(same(moved, numbered(pencils(axis)))), "cells arrive at their indices")
            deallocate (moved)
        end do
    end subroutine

    subroutine test_heap(context)
        type(penna_context), intent(in) :: context
        type(penna_context_info) :: before, info
        type(penna_layout) :: layout
        real(real32), pointer :: local(:, :, :)
        complex(real64), pointer :: global(:, :, :, :)
        integer(int64), pointer :: flat(:)
        type(c_ptr) :: raw

        call penna_layout_brick(context, [5, 3 * ranks, 7], [1, 1 + 3 * me, 1], [5, 3, 7], layout, &
                                penna_layout_options([PENNA_Y, PENNA_Z, PENNA_X], halo_low=2, halo_high=1))
        call penna_context_query(context, before)
        call penna_alloc(context, layout, local)
        call penna_alloc(context, layout, 3, global, global=.true.)
        call penna_alloc(context, 1000_int64, flat)
        call penna_alloc(context, 512_int64, raw)
        call check(all(lbound(local) == -1) .and. all(ubound(local) == [4, 8, 6]), "local bounds")
        call check(all(lbound(global) == [3 * me - 1, -1, -1, 1]), "global lower bounds")
        call check(all(ubound(global) == [3 * me + 4, 8, 6, 3]), "global upper bounds")
        call check(size(flat) == 1000 .and. c_associated(raw), "arrays without a layout")
        local = 1
        global = 2
        flat = 3
        call check(all(nint(local) == 1) .and. all(nint(global%re) == 2), "the arrays do not overlap")
        call penna_context_query(context, info)
        call check(info%heap_used >= before%heap_used + 480 * (4 + 3 * 16) + 8000 + 512, "the heap holds them")

        call penna_free(context, local)
        call penna_free(context, global)
        call penna_free(context, flat)
        call penna_free(context, raw)
        call check(.not. (associated(local) .or. associated(global) .or. associated(flat) .or. c_associated(raw)), &
                   "freed pointers are null")
        call penna_free(context, local)
        call penna_context_query(context, info)
        call check(info%heap_used == before%heap_used, "the heap has them back")
    end subroutine

    subroutine test_empty_ranks(context)
        type(penna_context), intent(in) :: context
        type(penna_layout) :: whole, spread
        type(penna_plan) :: gather
        real(real64), pointer :: u(:, :, :)

        call make_pencils(context, [4, 5, 6], PENNA_Y, spread)
        call penna_layout_brick(context, [4, 5, 6], [1, 1, 1], [4, merge(5, 0, me == 0), 6], whole, &
                                penna_layout_options(halo_low=1))
        call penna_plan_transpose(spread, whole, PENNA_F64, gather)
        call penna_alloc(context, whole, u)
        call check(associated(u) .and. size(u) == merge(210, 0, me == 0), "a rank that owns nothing has no elements")
        u = poison
        call penna_transpose(gather, numbered(spread), u)
        call check(all(same(u, numbered(whole))), "a gather on one rank")
        call penna_free(context, u)
    end subroutine

    subroutine test_reductions(context)
        type(penna_context), intent(in) :: context
        real(real32) :: f32(2, 2)
        real(real64) :: f64
        complex(real32) :: c64(3)
        complex(real64) :: c128
        integer(int32) :: i32
        integer(int64) :: i64(2)

        f32 = reshape(real([me, -me, 1, 2 * me]), [2, 2])
        f64 = me + 0.5_real64
        c64 = cmplx(1, me)
        c128 = cmplx(me, -1, real64)
        i32 = me
        i64 = [2_int64**40, -1_int64]
        call penna_allreduce(context, f32, PENNA_MAX)
        call penna_allreduce(context, f64, PENNA_MIN)
        call penna_allreduce(context, c64(2:), PENNA_SUM)
        call penna_allreduce(context, c128, PENNA_SUM)
        call penna_allreduce(context, i32, PENNA_MAX)
        call penna_allreduce(context, i64, PENNA_SUM)
        call check(all(nint(f32) == reshape([ranks - 1, 0, 1, 2 * ranks - 2], [2, 2])), "maxima of a matrix")
        call check(same(f64, 0.5_real64), "the minimum of a scalar")
        call check(all(nint(c64%re) == [1, ranks, ranks]), "sums of a section")
        call check(nint(2 * c128%re) == ranks * (ranks - 1) .and. nint(c128%im) == -ranks, "a complex sum")
        call check(i32 == ranks - 1 .and. all(i64 == ranks * [2_int64**40, -1_int64]), "integers")
    end subroutine
end module
