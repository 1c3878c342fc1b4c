! Transposes, allocation, halos and the coarse meshes.
module arrays_test
    use checks
    implicit none

contains

    subroutine test_transposes_of(d)
        type(decomp_info), intent(in) :: d
        real(mytype), allocatable :: x(:, :, :), y(:, :, :), z(:, :, :), wide(:, :, :)
        complex(mytype), allocatable :: cx(:, :, :), cy(:, :, :), cz(:, :, :)

        call alloc_x(x, d, .true.)
        call alloc_y(y, d)
        call alloc_z(z, d, opt_global=.true.)
        call check(size(z) == 0 .or. all(lbound(z) == d%zst .and. ubound(z) == d%zen .and. lbound(y) == 1), "bounds")
        call transpose_x_to_y(cells(d%xst, d%xen), y, d)
        call check(same(y, cells(d%yst, d%yen)), "x to y")
        call transpose_y_to_z(y, z, d)
        call check(same(z, cells(d%zst, d%zen)), "y to z")

        allocate (wide(2 * d%ysz(1), d%ysz(2) + 2, d%ysz(3)), source=-1.0_mytype)
        call transpose_z_to_y(z, wide(::2, 2:d%ysz(2) + 1, :), d)
        call transpose_y_to_x(wide(::2, 2:d%ysz(2) + 1, :), x, d)
        call check(same(x, cells(d%xst, d%xen)) .and. count(wide > 0) == size(y), "back, through a section with gaps")

        call alloc_x(cx, d)
        call alloc_y(cy, d)
        call alloc_z(cz, d)
        call transpose_x_to_y(cmplx(x, -x, mytype), cy, d)
        call transpose_y_to_z(cy, cz, d)
        cy = 0
        call transpose_z_to_y(cz, cy, d)
        call transpose_y_to_x(cy, cx, d)
        call check(same(real(cz), z) .and. same(-aimag(cx), x), "complex transposes")
    end subroutine

    subroutine test_transposes()
        real(mytype), allocatable :: y(:, :, :)
        logical, allocatable :: flags(:, :, :)
        type(decomp_info) :: copy

        call decomp_info_init(nx_global - 1, ny_global, nz_global, ph1)
        call decomp_info_init(nx_global, ny_global + 2, nz_global, ph2)
        call decomp_info_init(2, 3, 1, ph3) ! of which some ranks have nothing
        ph4 = ph1
        phG = ph2
        copy = ph3
        call decomp_info_finalize(ph3)
        call test_transposes_of(ph4)
        call test_transposes_of(phG)
        call test_transposes_of(copy)
        call alloc_y(y)
        call alloc_y(flags)
        call transpose_x_to_y(cells(xstart, xend), y)
        call check(same(y, cells(ystart, yend)) .and. all(shape(flags) == ysize), "the main array")
    end subroutine

    subroutine test_halo(pencil, first, last, level, periodic)
        integer, intent(in) :: pencil, first(3), last(3), level
        logical, intent(in) :: periodic(3)
        real(mytype), allocatable :: haloed(:, :, :)
        complex(mytype), allocatable :: local(:, :, :)
        integer :: widths(3), low(3), high(3)

        widths = merge(level, 0, [1, 2, 3] /= pencil)
        call update_halo(cells(first, last), haloed, level, opt_global=.true., opt_pencil=pencil)
        call check(all(lbound(haloed) == first - widths .and. ubound(haloed) == last + widths), "a halo's bounds")
        low = merge(first - widths, max(1, first - widths), periodic)
        high = merge(last + widths, min([nx_global, ny_global, nz_global], last + widths), periodic)
        call check(same(haloed(low(1):high(1), low(2):high(2), low(3):high(3)), cells(low, high, wraps=.true.)), "a halo")

        call update_halo(cmplx(0, cells(first, last), mytype), local, level, decomp_main, opt_pencil=pencil)
        call check(all(lbound(local) == 1 - widths), "a halo's local bounds")
        call check(aimag(local(high(1) - first(1) + 1, high(2) - first(2) + 1, high(3) - first(3) + 1)) == &
                   haloed(high(1), high(2), high(3)), "a complex halo's corner")
    end subroutine

    subroutine test_halos(grid, periodic)
        integer, intent(in) :: grid(2)
        logical, intent(in) :: periodic(3)
        real(mytype), allocatable :: haloed(:, :, :)
        integer :: level

        do level = 0, 2
            call test_halo(1, xstart, xend, level, periodic)
            call test_halo(2, ystart, yend, level, periodic)
            call test_halo(3, zstart, zend, level, periodic)
        end do
        if (grid(2) == 1) return
        call update_halo(cells(zstart, zend), haloed, 1)
        call check(all(shape(haloed) == zsize + [2, 2, 0]), "a pencil that is known by its shape")
    end subroutine

    subroutine test_coarse_meshes()
        real(mytype), allocatable :: coarse(:, :, :)

        call init_coarser_mesh_statS(2, 3, 2, .true.)
        call init_coarser_mesh_statV(3, 2, 4, .false.)
        allocate (coarse(xstS(1):xenS(1), xstS(2):xenS(2), xstS(3):xenS(3)))
        call fine_to_coarseS(1, cells(xstart, xend), coarse)
        call check(same(coarse, cells(1 + [2, 3, 2] * (xstS - 1), xend, [2, 3, 2])), "the mesh S")
        deallocate (coarse)
        allocate (coarse(yszV(1), yszV(2), yszV(3)))
        call fine_to_coarseV(2, cells(ystart, yend), coarse)
        call check(same(coarse, cells([3, 2, 4] * ystV, yend, [3, 2, 4])), "the mesh V")
        call check(all(xszV == xenV - xstV + 1) .and. zszV(3) == nz_global / 4, "its sizes")
    end subroutine
end module
