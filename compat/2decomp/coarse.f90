! The coarse meshes S, V and P, which keep every so many points of the main one.
module penna_2decomp_coarse
    use decomp_2d_constants, only: mytype
    use decomp_2d_mpi
    use penna_2decomp_geometry
    implicit none
    private
    public :: init_coarser_mesh_statS, init_coarser_mesh_statV, init_coarser_mesh_statP
    public :: fine_to_coarseS, fine_to_coarseV, fine_to_coarseP, coarse_mesh

    integer, dimension(3), public :: xstS, xenS, xszS, ystS, yenS, yszS, zstS, zenS, zszS
    integer, dimension(3), public :: xstV, xenV, xszV, ystV, yenV, yszV, zstV, zenV, zszV
    integer, dimension(3), public :: xstP, xenP, xszP, ystP, yenP, yszP, zstP, zenP, zszP

    type :: mesh
        integer :: step(3) = 0
        integer :: first(3) = 0 !< the point of the main mesh that is its first
    end type

    integer, parameter :: S = 1, V = 2, P = 3
    character(*), parameter :: NAMES = "SVP"
    type(mesh) :: meshes(3)

contains

    !> The coarse points up to a fine one.
    pure function points_to(last, coarse) result(points)
        integer, intent(in) :: last(3)
        type(mesh), intent(in) :: coarse
        integer :: points(3)

        points = (last - coarse%first + coarse%step) / coarse%step
    end function

    !> Its pencils are the main mesh's, so they need not follow the usual rule.
    type(decomp_info) function coarse_mesh(which) result(coarse)
        integer, intent(in) :: which
        type(box) :: fine, own(3)
        integer :: pencil

        if (meshes(which)%step(1) == 0) &
            call decomp_2d_abort(1, "init_coarser_mesh_stat"//NAMES(which:which)//" has not been called")
        do pencil = 1, 3
            fine = box_of(chosen(), pencil)
            own(pencil)%first = points_to(fine%first - 1, meshes(which)) + 1
            own(pencil)%last = points_to(fine%last, meshes(which))
            own(pencil)%size = own(pencil)%last - own(pencil)%first + 1
        end do
        coarse = decomp_info(own(1)%first, own(1)%last, own(1)%size, own(2)%first, own(2)%last, own(2)%size, &
                             own(3)%first, own(3)%last, own(3)%size)
    end function

    subroutine make_mesh(which, step, from1, xst, xen, xsz, yst, yen, ysz, zst, zen, zsz)
        integer, intent(in) :: which, step(3)
        logical, intent(in) :: from1
        integer, dimension(3), intent(out) :: xst, xen, xsz, yst, yen, ysz, zst, zen, zsz
        type(decomp_info) :: coarse

        if (any(step < 1)) call decomp_2d_abort(1, "a coarse mesh's steps must be at least 1")
        meshes(which) = mesh(step, merge(1, step, from1))
        coarse = coarse_mesh(which)
        xst = coarse%xst
        xen = coarse%xen
        xsz = coarse%xsz
        yst = coarse%yst
        yen = coarse%yen
        ysz = coarse%ysz
        zst = coarse%zst
        zen = coarse%zen
        zsz = coarse%zsz
    end subroutine

    subroutine pick(which, pencil, fine, coarse)
        integer, intent(in) :: which, pencil
        real(mytype), intent(in) :: fine(:, :, :)
        real(mytype), intent(inout) :: coarse(:, :, :)
        type(box) :: whole, kept
        integer :: low(3), high(3), step(3)

        whole = box_of(chosen(), pencil)
        kept = box_of(coarse_mesh(which), pencil)
        if (any(shape(fine) < whole%size) .or. any(shape(coarse) < kept%size)) &
            call decomp_2d_abort(1, "an array of fine_to_coarse"//NAMES(which:which)//" is smaller than its pencil")
        step = meshes(which)%step
        low = meshes(which)%first + (kept%first - 1) * step - whole%first + 1
        high = low + (kept%size - 1) * step
        coarse(:kept%size(1), :kept%size(2), :kept%size(3)) = &
            fine(low(1):high(1):step(1), low(2):high(2):step(2), low(3):high(3):step(3))
    end subroutine

    subroutine init_coarser_mesh_statS(i_skip, j_skip, k_skip, from1)
        integer, intent(in) :: i_skip, j_skip, k_skip
        logical, intent(in) :: from1

        call make_mesh(S, [i_skip, j_skip, k_skip], from1, xstS, xenS, xszS, ystS, yenS, yszS, zstS, zenS, zszS)
    end subroutine

    subroutine fine_to_coarseS(ipencil, var_fine, var_coarse)
        integer, intent(in) :: ipencil
        real(mytype), intent(in) :: var_fine(:, :, :)
        real(mytype), intent(inout) :: var_coarse(:, :, :)

        call pick(S, ipencil, var_fine, var_coarse)
    end subroutine

    subroutine init_coarser_mesh_statV(i_skip, j_skip, k_skip, from1)
        integer, intent(in) :: i_skip, j_skip, k_skip
        logical, intent(in) :: from1

        call make_mesh(V, [i_skip, j_skip, k_skip], from1, xstV, xenV, xszV, ystV, yenV, yszV, zstV, zenV, zszV)
    end subroutine

    subroutine fine_to_coarseV(ipencil, var_fine, var_coarse)
        integer, intent(in) :: ipencil
        real(mytype), intent(in) :: var_fine(:, :, :)
        real(mytype), intent(inout) :: var_coarse(:, :, :)

        call pick(V, ipencil, var_fine, var_coarse)
    end subroutine

    subroutine init_coarser_mesh_statP(i_skip, j_skip, k_skip, from1)
        integer, intent(in) :: i_skip, j_skip, k_skip
        logical, intent(in) :: from1

        call make_mesh(P, [i_skip, j_skip, k_skip], from1, xstP, xenP, xszP, ystP, yenP, yszP, zstP, zenP, zszP)
    end subroutine

    subroutine fine_to_coarseP(ipencil, var_fine, var_coarse)
        integer, intent(in) :: ipencil
        real(mytype), intent(in) :: var_fine(:, :, :)
        real(mytype), intent(inout) :: var_coarse(:, :, :)

        call pick(P, ipencil, var_fine, var_coarse)
    end subroutine
end module
