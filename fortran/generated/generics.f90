! Written by scripts/generate-fortran. Do not edit.
! The generic procedures. penna.h states the contract of each.
module penna_generics
    use penna_c_calls
    use penna_constants
    use penna_fields
    use penna_handles
    use penna_layouts
    use penna_attributes
    use penna_datasets
    use penna_heap
    use penna_messages
    use penna_products
    use penna_reductions
    use penna_streams
    implicit none
    private

    public :: penna_context_synchronize
    interface penna_context_synchronize
        module procedure penna_context_synchronize
        module procedure penna_context_synchronize_on_queue
    end interface

    public :: penna_transpose
    interface penna_transpose
        module procedure run_transpose
        module procedure run_transpose_f32
        module procedure run_transpose_f64
        module procedure run_transpose_c64
        module procedure run_transpose_c128
        module procedure run_transpose_i32
        module procedure run_transpose_i64
        module procedure run_transpose_on_queue
        module procedure run_transpose_f32_on_queue
        module procedure run_transpose_f64_on_queue
        module procedure run_transpose_c64_on_queue
        module procedure run_transpose_c128_on_queue
        module procedure run_transpose_i32_on_queue
        module procedure run_transpose_i64_on_queue
    end interface

    public :: penna_transpose_start
    interface penna_transpose_start
        module procedure run_transpose_start
        module procedure run_transpose_start_f32
        module procedure run_transpose_start_f64
        module procedure run_transpose_start_c64
        module procedure run_transpose_start_c128
        module procedure run_transpose_start_i32
        module procedure run_transpose_start_i64
        module procedure run_transpose_start_on_queue
        module procedure run_transpose_start_f32_on_queue
        module procedure run_transpose_start_f64_on_queue
        module procedure run_transpose_start_c64_on_queue
        module procedure run_transpose_start_c128_on_queue
        module procedure run_transpose_start_i32_on_queue
        module procedure run_transpose_start_i64_on_queue
    end interface

    public :: penna_transpose_finish
    interface penna_transpose_finish
        module procedure penna_transpose_finish
        module procedure penna_transpose_finish_on_queue
    end interface

    public :: penna_halo
    interface penna_halo
        module procedure run_halo
        module procedure run_halo_f32
        module procedure run_halo_f64
        module procedure run_halo_c64
        module procedure run_halo_c128
        module procedure run_halo_i32
        module procedure run_halo_i64
        module procedure run_halo_on_queue
        module procedure run_halo_f32_on_queue
        module procedure run_halo_f64_on_queue
        module procedure run_halo_c64_on_queue
        module procedure run_halo_c128_on_queue
        module procedure run_halo_i32_on_queue
        module procedure run_halo_i64_on_queue
    end interface

    public :: penna_halo_start
    interface penna_halo_start
        module procedure run_halo_start
        module procedure run_halo_start_f32
        module procedure run_halo_start_f64
        module procedure run_halo_start_c64
        module procedure run_halo_start_c128
        module procedure run_halo_start_i32
        module procedure run_halo_start_i64
        module procedure run_halo_start_on_queue
        module procedure run_halo_start_f32_on_queue
        module procedure run_halo_start_f64_on_queue
        module procedure run_halo_start_c64_on_queue
        module procedure run_halo_start_c128_on_queue
        module procedure run_halo_start_i32_on_queue
        module procedure run_halo_start_i64_on_queue
    end interface

    public :: penna_halo_finish
    interface penna_halo_finish
        module procedure penna_halo_finish
        module procedure penna_halo_finish_on_queue
    end interface

    public :: penna_halo_accumulate
    interface penna_halo_accumulate
        module procedure run_halo_accumulate
        module procedure run_halo_accumulate_f32
        module procedure run_halo_accumulate_f64
        module procedure run_halo_accumulate_c64
        module procedure run_halo_accumulate_c128
        module procedure run_halo_accumulate_i32
        module procedure run_halo_accumulate_i64
        module procedure run_halo_accumulate_on_queue
        module procedure run_halo_accumulate_f32_on_queue
        module procedure run_halo_accumulate_f64_on_queue
        module procedure run_halo_accumulate_c64_on_queue
        module procedure run_halo_accumulate_c128_on_queue
        module procedure run_halo_accumulate_i32_on_queue
        module procedure run_halo_accumulate_i64_on_queue
    end interface

    public :: penna_halo_accumulate_start
    interface penna_halo_accumulate_start
        module procedure run_halo_accumulate_start
        module procedure run_halo_accumulate_start_f32
        module procedure run_halo_accumulate_start_f64
        module procedure run_halo_accumulate_start_c64
        module procedure run_halo_accumulate_start_c128
        module procedure run_halo_accumulate_start_i32
        module procedure run_halo_accumulate_start_i64
        module procedure run_halo_accumulate_start_on_queue
        module procedure run_halo_accumulate_start_f32_on_queue
        module procedure run_halo_accumulate_start_f64_on_queue
        module procedure run_halo_accumulate_start_c64_on_queue
        module procedure run_halo_accumulate_start_c128_on_queue
        module procedure run_halo_accumulate_start_i32_on_queue
        module procedure run_halo_accumulate_start_i64_on_queue
    end interface

    public :: penna_halo_accumulate_finish
    interface penna_halo_accumulate_finish
        module procedure penna_halo_accumulate_finish
        module procedure penna_halo_accumulate_finish_on_queue
    end interface

    public :: penna_scatter
    interface penna_scatter
        module procedure run_scatter
        module procedure run_scatter_f32
        module procedure run_scatter_f64
        module procedure run_scatter_c64
        module procedure run_scatter_c128
        module procedure run_scatter_i32
        module procedure run_scatter_i64
        module procedure run_scatter_on_queue
        module procedure run_scatter_f32_on_queue
        module procedure run_scatter_f64_on_queue
        module procedure run_scatter_c64_on_queue
        module procedure run_scatter_c128_on_queue
        module procedure run_scatter_i32_on_queue
        module procedure run_scatter_i64_on_queue
    end interface

    public :: penna_scatter_start
    interface penna_scatter_start
        module procedure run_scatter_start
        module procedure run_scatter_start_f32
        module procedure run_scatter_start_f64
        module procedure run_scatter_start_c64
        module procedure run_scatter_start_c128
        module procedure run_scatter_start_i32
        module procedure run_scatter_start_i64
        module procedure run_scatter_start_on_queue
        module procedure run_scatter_start_f32_on_queue
        module procedure run_scatter_start_f64_on_queue
        module procedure run_scatter_start_c64_on_queue
        module procedure run_scatter_start_c128_on_queue
        module procedure run_scatter_start_i32_on_queue
        module procedure run_scatter_start_i64_on_queue
    end interface

    public :: penna_scatter_finish
    interface penna_scatter_finish
        module procedure penna_scatter_finish
        module procedure penna_scatter_finish_on_queue
    end interface

    public :: penna_scatter_accumulate
    interface penna_scatter_accumulate
        module procedure run_scatter_accumulate
        module procedure run_scatter_accumulate_f32
        module procedure run_scatter_accumulate_f64
        module procedure run_scatter_accumulate_c64
        module procedure run_scatter_accumulate_c128
        module procedure run_scatter_accumulate_i32
        module procedure run_scatter_accumulate_i64
        module procedure run_scatter_accumulate_on_queue
        module procedure run_scatter_accumulate_f32_on_queue
        module procedure run_scatter_accumulate_f64_on_queue
        module procedure run_scatter_accumulate_c64_on_queue
        module procedure run_scatter_accumulate_c128_on_queue
        module procedure run_scatter_accumulate_i32_on_queue
        module procedure run_scatter_accumulate_i64_on_queue
    end interface

    public :: penna_scatter_accumulate_start
    interface penna_scatter_accumulate_start
        module procedure run_scatter_accumulate_start
        module procedure run_scatter_accumulate_start_f32
        module procedure run_scatter_accumulate_start_f64
        module procedure run_scatter_accumulate_start_c64
        module procedure run_scatter_accumulate_start_c128
        module procedure run_scatter_accumulate_start_i32
        module procedure run_scatter_accumulate_start_i64
        module procedure run_scatter_accumulate_start_on_queue
        module procedure run_scatter_accumulate_start_f32_on_queue
        module procedure run_scatter_accumulate_start_f64_on_queue
        module procedure run_scatter_accumulate_start_c64_on_queue
        module procedure run_scatter_accumulate_start_c128_on_queue
        module procedure run_scatter_accumulate_start_i32_on_queue
        module procedure run_scatter_accumulate_start_i64_on_queue
    end interface

    public :: penna_scatter_accumulate_finish
    interface penna_scatter_accumulate_finish
        module procedure penna_scatter_accumulate_finish
        module procedure penna_scatter_accumulate_finish_on_queue
    end interface

    public :: penna_reduce
    interface penna_reduce
        module procedure reduce_arrays
        module procedure reduce_arrays_f32_f64
        module procedure reduce_arrays_f64
        module procedure reduce_arrays_list_f64
        module procedure reduce_arrays_on_queue
        module procedure reduce_arrays_f32_f64_on_queue
        module procedure reduce_arrays_f64_on_queue
        module procedure reduce_arrays_list_f64_on_queue
    end interface

    public :: penna_fft_forward
    interface penna_fft_forward
        module procedure run_fft_forward
        module procedure run_fft_forward_f32_c64
        module procedure run_fft_forward_f64_c128
        module procedure run_fft_forward_c64
        module procedure run_fft_forward_c128
        module procedure run_fft_forward_f32
        module procedure run_fft_forward_f64
        module procedure run_fft_forward_on_queue
        module procedure run_fft_forward_f32_c64_on_queue
        module procedure run_fft_forward_f64_c128_on_queue
        module procedure run_fft_forward_c64_on_queue
        module procedure run_fft_forward_c128_on_queue
        module procedure run_fft_forward_f32_on_queue
        module procedure run_fft_forward_f64_on_queue
    end interface

    public :: penna_fft_backward
    interface penna_fft_backward
        module procedure run_fft_backward
        module procedure run_fft_backward_c64_f32
        module procedure run_fft_backward_c128_f64
        module procedure run_fft_backward_c64
        module procedure run_fft_backward_c128
        module procedure run_fft_backward_f32
        module procedure run_fft_backward_f64
        module procedure run_fft_backward_on_queue
        module procedure run_fft_backward_c64_f32_on_queue
        module procedure run_fft_backward_c128_f64_on_queue
        module procedure run_fft_backward_c64_on_queue
        module procedure run_fft_backward_c128_on_queue
        module procedure run_fft_backward_f32_on_queue
        module procedure run_fft_backward_f64_on_queue
    end interface

    public :: penna_product
    interface penna_product
        module procedure run_product
        module procedure run_product_f32
        module procedure run_product_list_f32
        module procedure run_product_f32_list
        module procedure run_product_f64
        module procedure run_product_list_f64
        module procedure run_product_f64_list
        module procedure run_product_c64
        module procedure run_product_list_c64
        module procedure run_product_c64_list
        module procedure run_product_c128
        module procedure run_product_list_c128
        module procedure run_product_c128_list
        module procedure run_product_on_queue
        module procedure run_product_f32_on_queue
        module procedure run_product_list_f32_on_queue
        module procedure run_product_f32_list_on_queue
        module procedure run_product_f64_on_queue
        module procedure run_product_list_f64_on_queue
        module procedure run_product_f64_list_on_queue
        module procedure run_product_c64_on_queue
        module procedure run_product_list_c64_on_queue
        module procedure run_product_c64_list_on_queue
        module procedure run_product_c128_on_queue
        module procedure run_product_list_c128_on_queue
        module procedure run_product_c128_list_on_queue
    end interface

    public :: penna_convolve
    interface penna_convolve
        module procedure run_convolve
        module procedure run_convolve_f32
        module procedure run_convolve_list_f32
        module procedure run_convolve_f32_list
        module procedure run_convolve_f64
        module procedure run_convolve_list_f64
        module procedure run_convolve_f64_list
        module procedure run_convolve_c64
        module procedure run_convolve_list_c64
        module procedure run_convolve_c64_list
        module procedure run_convolve_c128
        module procedure run_convolve_list_c128
        module procedure run_convolve_c128_list
        module procedure run_convolve_on_queue
        module procedure run_convolve_f32_on_queue
        module procedure run_convolve_list_f32_on_queue
        module procedure run_convolve_f32_list_on_queue
        module procedure run_convolve_f64_on_queue
        module procedure run_convolve_list_f64_on_queue
        module procedure run_convolve_f64_list_on_queue
        module procedure run_convolve_c64_on_queue
        module procedure run_convolve_list_c64_on_queue
        module procedure run_convolve_c64_list_on_queue
        module procedure run_convolve_c128_on_queue
        module procedure run_convolve_list_c128_on_queue
        module procedure run_convolve_c128_list_on_queue
    end interface

    public :: penna_tridiagonal
    interface penna_tridiagonal
        module procedure run_tridiagonal
        module procedure run_tridiagonal_f32
        module procedure run_tridiagonal_f64
        module procedure run_tridiagonal_c64
        module procedure run_tridiagonal_c128
        module procedure run_tridiagonal_on_queue
        module procedure run_tridiagonal_f32_on_queue
        module procedure run_tridiagonal_f64_on_queue
        module procedure run_tridiagonal_c64_on_queue
        module procedure run_tridiagonal_c128_on_queue
    end interface

    public :: penna_poisson
    interface penna_poisson
        module procedure run_poisson
        module procedure run_poisson_f32
        module procedure run_poisson_f64
        module procedure run_poisson_on_queue
        module procedure run_poisson_f32_on_queue
        module procedure run_poisson_f64_on_queue
    end interface

    public :: penna_allreduce
    interface penna_allreduce
        module procedure reduce_field
        module procedure reduce_field_f32
        module procedure reduce_field_f64
        module procedure reduce_field_c64
        module procedure reduce_field_c128
        module procedure reduce_field_i32
        module procedure reduce_field_i64
        module procedure reduce_field_on_queue
        module procedure reduce_field_f32_on_queue
        module procedure reduce_field_f64_on_queue
        module procedure reduce_field_c64_on_queue
        module procedure reduce_field_c128_on_queue
        module procedure reduce_field_i32_on_queue
        module procedure reduce_field_i64_on_queue
    end interface

    public :: penna_file_write
    interface penna_file_write
        module procedure write_field
        module procedure write_field_f32
        module procedure write_field_f64
        module procedure write_field_c64
        module procedure write_field_c128
        module procedure write_field_i32
        module procedure write_field_i64
    end interface

    public :: penna_file_write_part
    interface penna_file_write_part
        module procedure write_part
        module procedure write_part_f32
        module procedure write_part_f64
        module procedure write_part_c64
        module procedure write_part_c128
        module procedure write_part_i32
        module procedure write_part_i64
    end interface

    public :: penna_file_read
    interface penna_file_read
        module procedure read_field
        module procedure read_field_f32
        module procedure read_field_f64
        module procedure read_field_c64
        module procedure read_field_c128
        module procedure read_field_i32
        module procedure read_field_i64
    end interface

    public :: penna_file_read_part
    interface penna_file_read_part
        module procedure read_part
        module procedure read_part_f32
        module procedure read_part_f64
        module procedure read_part_c64
        module procedure read_part_c128
        module procedure read_part_i32
        module procedure read_part_i64
    end interface

    public :: penna_file_write_rows
    interface penna_file_write_rows
        module procedure write_rows
        module procedure write_rows_f32
        module procedure write_rows_f64
        module procedure write_rows_c64
        module procedure write_rows_c128
        module procedure write_rows_i32
        module procedure write_rows_i64
    end interface

    public :: penna_file_read_rows
    interface penna_file_read_rows
        module procedure read_rows32
        module procedure read_rows32_f32
        module procedure read_rows32_f64
        module procedure read_rows32_c64
        module procedure read_rows32_c128
        module procedure read_rows32_i32
        module procedure read_rows32_i64
        module procedure read_rows64
        module procedure read_rows64_f32
        module procedure read_rows64_f64
        module procedure read_rows64_c64
        module procedure read_rows64_c128
        module procedure read_rows64_i32
        module procedure read_rows64_i64
    end interface

    public :: penna_file_write_numbers
    interface penna_file_write_numbers
        module procedure write_numbers
        module procedure write_numbers_f32
        module procedure write_numbers_f64
        module procedure write_numbers_c64
        module procedure write_numbers_c128
        module procedure write_numbers_i32
        module procedure write_numbers_i64
    end interface

    public :: penna_file_read_numbers
    interface penna_file_read_numbers
        module procedure read_numbers
        module procedure read_numbers_f32
        module procedure read_numbers_f64
        module procedure read_numbers_c64
        module procedure read_numbers_c128
        module procedure read_numbers_i32
        module procedure read_numbers_i64
    end interface

    public :: penna_alloc
    interface penna_alloc
        module procedure alloc_bytes
        module procedure alloc_f32
        module procedure alloc_f64
        module procedure alloc_c64
        module procedure alloc_c128
        module procedure alloc_i32
        module procedure alloc_i64
        module procedure alloc_fields_f32
        module procedure alloc_fields_f64
        module procedure alloc_fields_c64
        module procedure alloc_fields_c128
        module procedure alloc_fields_i32
        module procedure alloc_fields_i64
        module procedure alloc_count32_f32
        module procedure alloc_count32_f64
        module procedure alloc_count32_c64
        module procedure alloc_count32_c128
        module procedure alloc_count32_i32
        module procedure alloc_count32_i64
        module procedure alloc_count64_f32
        module procedure alloc_count64_f64
        module procedure alloc_count64_c64
        module procedure alloc_count64_c128
        module procedure alloc_count64_i32
        module procedure alloc_count64_i64
    end interface

    public :: penna_free
    interface penna_free
        module procedure free_address
        module procedure free_1_f32
        module procedure free_1_f64
        module procedure free_1_c64
        module procedure free_1_c128
        module procedure free_1_i32
        module procedure free_1_i64
        module procedure free_3_f32
        module procedure free_3_f64
        module procedure free_3_c64
        module procedure free_3_c128
        module procedure free_3_i32
        module procedure free_3_i64
        module procedure free_4_f32
        module procedure free_4_f64
        module procedure free_4_c64
        module procedure free_4_c128
        module procedure free_4_i32
        module procedure free_4_i64
    end interface

contains

    subroutine penna_context_synchronize(context, stream, status)
        type(penna_context), intent(in) :: context
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call conclude(c_context_synchronize(context%handle, c_stream(stream)), status)
    end subroutine

    subroutine penna_context_synchronize_on_queue(context, stream, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call penna_context_synchronize(context, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: in_at(PENNA_MAX_FIELDS)
        type(c_ptr) :: out_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, NEAR_END, in, out, in_at, out_at)
        call conclude(c_transpose(plan%handle, fields, in_at, out_at, c_stream(stream)), status)
    end subroutine

    subroutine run_transpose_f32(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_f64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_c64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_c128(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_i32(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        integer(c_int32_t), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_i64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        integer(c_int64_t), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_on_queue(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, in, out, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_f32_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_f64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_c64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_c128_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_i32_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        integer(c_int32_t), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_i64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        integer(c_int64_t), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_start(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: in_at(PENNA_MAX_FIELDS)
        type(c_ptr) :: out_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, NEAR_END, in, out, in_at, out_at)
        call conclude(c_transpose_start(plan%handle, fields, in_at, out_at, c_stream(stream)), status)
    end subroutine

    subroutine run_transpose_start_f32(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_start_f64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_start_c64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_start_c128(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_start_i32(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        integer(c_int32_t), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_start_i64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        integer(c_int64_t), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_transpose_start_on_queue(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, in, out, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_start_f32_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_start_f64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_start_c64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_start_c128_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_start_i32_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        integer(c_int32_t), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_transpose_start_i64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(in), asynchronous, target :: in(..)
        !dir$ ignore_tkr (d) in
        integer(c_int64_t), intent(inout), asynchronous, target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_transpose_start(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine penna_transpose_finish(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call conclude(c_transpose_finish(plan%handle, c_stream(stream)), status)
    end subroutine

    subroutine penna_transpose_finish_on_queue(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call penna_transpose_finish(plan, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_halo(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_halo_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_i32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_i64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_i32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_i64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_start(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_halo_start(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_halo_start_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_start_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_start_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_start_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_start_i32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_start_i64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_start_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_start_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_start_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_start_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_start_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_start_i32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_start_i64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine penna_halo_finish(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call conclude(c_halo_finish(plan%handle, c_stream(stream)), status)
    end subroutine

    subroutine penna_halo_finish_on_queue(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call penna_halo_finish(plan, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_halo_accumulate(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_halo_accumulate_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_i32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_i64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_i32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_i64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_start(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_halo_accumulate_start(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_halo_accumulate_start_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_start_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_start_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_start_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_start_i32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_start_i64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_halo_accumulate_start_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_start_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_start_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_start_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_start_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_start_i32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_halo_accumulate_start_i64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_halo_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine penna_halo_accumulate_finish(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call conclude(c_halo_accumulate_finish(plan%handle, c_stream(stream)), status)
    end subroutine

    subroutine penna_halo_accumulate_finish_on_queue(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call penna_halo_accumulate_finish(plan, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_scatter(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_scatter_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_i32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_i64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_i32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_i64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_start(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_scatter_start(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_scatter_start_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_start_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_start_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_start_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_start_i32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_start_i64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_start_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_start_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_start_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_start_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_start_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_start_i32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_start_i64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine penna_scatter_finish(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call conclude(c_scatter_finish(plan%handle, c_stream(stream)), status)
    end subroutine

    subroutine penna_scatter_finish_on_queue(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call penna_scatter_finish(plan, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_scatter_accumulate(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_scatter_accumulate_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_i32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_i64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_i32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_i64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_start(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_scatter_accumulate_start(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_scatter_accumulate_start_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_start_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_start_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_start_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_start_i32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_start_i64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_scatter_accumulate_start_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_start_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_start_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_start_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_start_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_start_i32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_scatter_accumulate_start_i64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        integer(c_int64_t), intent(inout), asynchronous, target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_scatter_accumulate_start(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine penna_scatter_accumulate_finish(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call conclude(c_scatter_accumulate_finish(plan%handle, c_stream(stream)), status)
    end subroutine

    subroutine penna_scatter_accumulate_finish_on_queue(plan, stream, status)
        type(penna_plan), intent(in) :: plan
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call penna_scatter_accumulate_finish(plan, penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_arrays_f32_f64(plan, array, results, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        real(c_double), intent(inout), target :: results(..)
        !dir$ ignore_tkr (d) results
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_arrays(plan, [penna_field(array)], penna_field(results), stream, status)
    end subroutine

    subroutine reduce_arrays_f64(plan, array, results, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        real(c_double), intent(inout), target :: results(..)
        !dir$ ignore_tkr (d) results
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_arrays(plan, [penna_field(array)], penna_field(results), stream, status)
    end subroutine

    subroutine reduce_arrays_list_f64(plan, arrays, results, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        real(c_double), intent(inout), target :: results(..)
        !dir$ ignore_tkr (d) results
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_arrays(plan, arrays, penna_field(results), stream, status)
    end subroutine

    subroutine reduce_arrays_on_queue(plan, arrays, results, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        type(penna_field), intent(in) :: results
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_arrays(plan, arrays, results, penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_arrays_f32_f64_on_queue(plan, array, results, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        real(c_double), intent(inout), target :: results(..)
        !dir$ ignore_tkr (d) results
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_arrays(plan, [penna_field(array)], penna_field(results), penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_arrays_f64_on_queue(plan, array, results, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        real(c_double), intent(inout), target :: results(..)
        !dir$ ignore_tkr (d) results
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_arrays(plan, [penna_field(array)], penna_field(results), penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_arrays_list_f64_on_queue(plan, arrays, results, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        real(c_double), intent(inout), target :: results(..)
        !dir$ ignore_tkr (d) results
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_arrays(plan, arrays, penna_field(results), penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_forward(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: in_at(PENNA_MAX_FIELDS)
        type(c_ptr) :: out_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, NEAR_END, in, out, in_at, out_at)
        call conclude(c_fft_forward(plan%handle, fields, in_at, out_at, c_stream(stream)), status)
    end subroutine

    subroutine run_fft_forward_f32_c64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_forward_f64_c128(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_forward_c64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_forward_c128(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_forward_f32(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_forward_f64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_forward_on_queue(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, in, out, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_forward_f32_c64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_forward_f64_c128_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_forward_c64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_forward_c128_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_forward_f32_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_forward_f64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_forward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_backward(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: in_at(PENNA_MAX_FIELDS)
        type(c_ptr) :: out_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, FAR_END, in, out, in_at, out_at)
        call conclude(c_fft_backward(plan%handle, fields, in_at, out_at, c_stream(stream)), status)
    end subroutine

    subroutine run_fft_backward_c64_f32(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_backward_c128_f64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_backward_c64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_backward_c128(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_backward_f32(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_backward_f64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_fft_backward_on_queue(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, in, out, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_backward_c64_f32_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_backward_c128_f64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_backward_c64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_backward_c128_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_backward_f32_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_fft_backward_f64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_fft_backward(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product(plan, in, out, arguments, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: in_at(PENNA_MAX_FIELDS)
        type(c_ptr) :: out_at(PENNA_MAX_FIELDS)
        type(c_pointwise_arguments) :: c

        call translate_pointwise_call(plan, in, out, arguments, in_at, out_at, c)
        call conclude(c_product(plan%handle, in_at, out_at, c, c_stream(stream)), status)
    end subroutine

    subroutine run_product_f32(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_product_list_f32(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_product_f32_list(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], out, arguments, stream, status)
    end subroutine

    subroutine run_product_f64(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_product_list_f64(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_product_f64_list(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], out, arguments, stream, status)
    end subroutine

    subroutine run_product_c64(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_product_list_c64(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_product_c64_list(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], out, arguments, stream, status)
    end subroutine

    subroutine run_product_c128(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_product_list_c128(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_product_c128_list(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], out, arguments, stream, status)
    end subroutine

    subroutine run_product_on_queue(plan, in, out, arguments, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_f32_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_list_f32_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_f32_list_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_f64_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_list_f64_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_f64_list_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_c64_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_list_c64_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_c64_list_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_c128_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_list_c128_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, in, [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_product_c128_list_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_product(plan, [penna_field(in)], out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve(plan, in, out, arguments, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: in_at(PENNA_MAX_FIELDS)
        type(c_ptr) :: out_at(PENNA_MAX_FIELDS)
        type(c_pointwise_arguments) :: c

        call translate_pointwise_call(plan, in, out, arguments, in_at, out_at, c)
        call conclude(c_convolve(plan%handle, in_at, out_at, c, c_stream(stream)), status)
    end subroutine

    subroutine run_convolve_f32(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_convolve_list_f32(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_convolve_f32_list(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], out, arguments, stream, status)
    end subroutine

    subroutine run_convolve_f64(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_convolve_list_f64(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_convolve_f64_list(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], out, arguments, stream, status)
    end subroutine

    subroutine run_convolve_c64(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_convolve_list_c64(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_convolve_c64_list(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], out, arguments, stream, status)
    end subroutine

    subroutine run_convolve_c128(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_convolve_list_c128(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, [penna_field(out)], arguments, stream, status)
    end subroutine

    subroutine run_convolve_c128_list(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], out, arguments, stream, status)
    end subroutine

    subroutine run_convolve_on_queue(plan, in, out, arguments, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_f32_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_list_f32_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_f32_list_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_f64_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_list_f64_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_f64_list_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_c64_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_list_c64_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        complex(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_c64_list_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_c128_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_list_c128_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        complex(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, in, [penna_field(out)], arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_convolve_c128_list_on_queue(plan, in, out, arguments, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        type(penna_field), intent(in) :: out(:)
        type(penna_pointwise_arguments), intent(in), optional :: arguments
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_convolve(plan, [penna_field(in)], out, arguments, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_tridiagonal(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: arrays_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_arrays(plan, NEAR_END, arrays, arrays_at)
        call conclude(c_tridiagonal(plan%handle, fields, arrays_at, c_stream(stream)), status)
    end subroutine

    subroutine run_tridiagonal_f32(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_tridiagonal_f64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_tridiagonal_c64(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_tridiagonal_c128(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, [penna_field(array)], stream, status)
    end subroutine

    subroutine run_tridiagonal_on_queue(plan, arrays, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: arrays(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, arrays, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_tridiagonal_f32_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_tridiagonal_f64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_tridiagonal_c64_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_tridiagonal_c128_on_queue(plan, array, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_tridiagonal(plan, [penna_field(array)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_poisson(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status
        type(c_ptr) :: in_at(PENNA_MAX_FIELDS)
        type(c_ptr) :: out_at(PENNA_MAX_FIELDS)
        integer(c_int) :: fields

        fields = list_both_ends(plan, NEAR_END, in, out, in_at, out_at)
        call conclude(c_poisson(plan%handle, fields, in_at, out_at, c_stream(stream)), status)
    end subroutine

    subroutine run_poisson_f32(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_poisson(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_poisson_f64(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call run_poisson(plan, [penna_field(in)], [penna_field(out)], stream, status)
    end subroutine

    subroutine run_poisson_on_queue(plan, in, out, stream, status)
        type(penna_plan), intent(in) :: plan
        type(penna_field), intent(in) :: in(:)
        type(penna_field), intent(in) :: out(:)
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_poisson(plan, in, out, penna_acc_stream(stream), status)
    end subroutine

    subroutine run_poisson_f32_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_float), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_float), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_poisson(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine run_poisson_f64_on_queue(plan, in, out, stream, status) bind(C, name="")
        type(penna_plan), intent(in) :: plan
        real(c_double), intent(in), target :: in(..)
        !dir$ ignore_tkr (d) in
        real(c_double), intent(inout), target :: out(..)
        !dir$ ignore_tkr (d) out
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call run_poisson(plan, [penna_field(in)], [penna_field(out)], penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_field_f32(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        real(c_float), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, stream, status)
    end subroutine

    subroutine reduce_field_f64(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        real(c_double), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, stream, status)
    end subroutine

    subroutine reduce_field_c64(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        complex(c_float), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, stream, status)
    end subroutine

    subroutine reduce_field_c128(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        complex(c_double), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, stream, status)
    end subroutine

    subroutine reduce_field_i32(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, stream, status)
    end subroutine

    subroutine reduce_field_i64(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(PENNA_STREAM_KIND), intent(in), optional :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, stream, status)
    end subroutine

    subroutine reduce_field_on_queue(context, values, op, stream, status)
        type(penna_context), intent(in) :: context
        type(penna_field), intent(in) :: values
        integer(c_int), intent(in) :: op
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, values, op, penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_field_f32_on_queue(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        real(c_float), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_field_f64_on_queue(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        real(c_double), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_field_c64_on_queue(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        complex(c_float), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_field_c128_on_queue(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        complex(c_double), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_field_i32_on_queue(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, penna_acc_stream(stream), status)
    end subroutine

    subroutine reduce_field_i64_on_queue(context, values, op, stream, status) bind(C, name="")
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(in) :: op
        integer(c_int32_t), intent(in) :: stream
        integer(c_int), intent(out), optional :: status

        call reduce_field(context, penna_field(values), op, penna_acc_stream(stream), status)
    end subroutine

    subroutine write_field_f32(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        real(c_float), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call write_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine write_field_f64(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        real(c_double), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call write_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine write_field_c64(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        complex(c_float), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call write_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine write_field_c128(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        complex(c_double), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call write_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine write_field_i32(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        integer(c_int32_t), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call write_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine write_field_i64(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        integer(c_int64_t), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call write_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine write_part_f32(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        real(c_float), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine write_part_f64(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        real(c_double), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine write_part_c64(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        complex(c_float), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine write_part_c128(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        complex(c_double), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine write_part_i32(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        integer(c_int32_t), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine write_part_i64(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        integer(c_int64_t), intent(in), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine read_field_f32(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call read_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine read_field_f64(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call read_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine read_field_c64(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call read_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine read_field_c128(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call read_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine read_field_i32(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call read_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine read_field_i64(file, name, layout, array, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        integer(c_int), intent(out), optional :: status

        call read_field(file, name, layout, penna_field(array), status)
    end subroutine

    subroutine read_part_f32(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        real(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine read_part_f64(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        real(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine read_part_c64(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        complex(c_float), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine read_part_c128(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        complex(c_double), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine read_part_i32(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        integer(c_int32_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine read_part_i64(file, name, layout, array, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        type(penna_layout), intent(in) :: layout
        integer(c_int64_t), intent(inout), target :: array(..)
        !dir$ ignore_tkr (d) array
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_part(file, name, layout, penna_field(array), options, status)
    end subroutine

    subroutine write_rows_f32(file, name, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        real(c_float), intent(in), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_rows(file, name, penna_field(rows), options, status)
    end subroutine

    subroutine write_rows_f64(file, name, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        real(c_double), intent(in), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_rows(file, name, penna_field(rows), options, status)
    end subroutine

    subroutine write_rows_c64(file, name, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        complex(c_float), intent(in), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_rows(file, name, penna_field(rows), options, status)
    end subroutine

    subroutine write_rows_c128(file, name, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        complex(c_double), intent(in), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_rows(file, name, penna_field(rows), options, status)
    end subroutine

    subroutine write_rows_i32(file, name, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_rows(file, name, penna_field(rows), options, status)
    end subroutine

    subroutine write_rows_i64(file, name, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call write_rows(file, name, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows32_f32(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: first
        real(c_float), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows32(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows32_f64(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: first
        real(c_double), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows32(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows32_c64(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: first
        complex(c_float), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows32(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows32_c128(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: first
        complex(c_double), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows32(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows32_i32(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: first
        integer(c_int32_t), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows32(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows32_i64(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in) :: first
        integer(c_int64_t), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows32(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows64_f32(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: first
        real(c_float), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows64(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows64_f64(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: first
        real(c_double), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows64(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows64_c64(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: first
        complex(c_float), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows64(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows64_c128(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: first
        complex(c_double), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows64(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows64_i32(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: first
        integer(c_int32_t), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows64(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine read_rows64_i64(file, name, first, rows, options, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in) :: first
        integer(c_int64_t), intent(inout), target :: rows(..)
        !dir$ ignore_tkr (d) rows
        type(penna_dataset_options), intent(in), optional :: options
        integer(c_int), intent(out), optional :: status

        call read_rows64(file, name, first, penna_field(rows), options, status)
    end subroutine

    subroutine write_numbers_f32(file, name, values, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        real(c_float), intent(in), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(out), optional :: status

        call write_numbers(file, name, penna_field(values), status)
    end subroutine

    subroutine write_numbers_f64(file, name, values, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        real(c_double), intent(in), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(out), optional :: status

        call write_numbers(file, name, penna_field(values), status)
    end subroutine

    subroutine write_numbers_c64(file, name, values, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        complex(c_float), intent(in), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(out), optional :: status

        call write_numbers(file, name, penna_field(values), status)
    end subroutine

    subroutine write_numbers_c128(file, name, values, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        complex(c_double), intent(in), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(out), optional :: status

        call write_numbers(file, name, penna_field(values), status)
    end subroutine

    subroutine write_numbers_i32(file, name, values, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(in), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(out), optional :: status

        call write_numbers(file, name, penna_field(values), status)
    end subroutine

    subroutine write_numbers_i64(file, name, values, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(in), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int), intent(out), optional :: status

        call write_numbers(file, name, penna_field(values), status)
    end subroutine

    subroutine read_numbers_f32(file, name, values, count, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        real(c_float), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int64_t), intent(out), optional :: count
        integer(c_int), intent(out), optional :: status

        call read_numbers(file, name, penna_field(values), count, status)
    end subroutine

    subroutine read_numbers_f64(file, name, values, count, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        real(c_double), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int64_t), intent(out), optional :: count
        integer(c_int), intent(out), optional :: status

        call read_numbers(file, name, penna_field(values), count, status)
    end subroutine

    subroutine read_numbers_c64(file, name, values, count, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        complex(c_float), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int64_t), intent(out), optional :: count
        integer(c_int), intent(out), optional :: status

        call read_numbers(file, name, penna_field(values), count, status)
    end subroutine

    subroutine read_numbers_c128(file, name, values, count, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        complex(c_double), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int64_t), intent(out), optional :: count
        integer(c_int), intent(out), optional :: status

        call read_numbers(file, name, penna_field(values), count, status)
    end subroutine

    subroutine read_numbers_i32(file, name, values, count, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int32_t), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int64_t), intent(out), optional :: count
        integer(c_int), intent(out), optional :: status

        call read_numbers(file, name, penna_field(values), count, status)
    end subroutine

    subroutine read_numbers_i64(file, name, values, count, status)
        type(penna_file), intent(in) :: file
        character(*), intent(in) :: name
        integer(c_int64_t), intent(inout), target :: values(..)
        !dir$ ignore_tkr (d) values
        integer(c_int64_t), intent(out), optional :: count
        integer(c_int), intent(out), optional :: status

        call read_numbers(file, name, penna_field(values), count, status)
    end subroutine

    subroutine alloc_f32(context, layout, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        real(c_float), pointer, intent(out) :: array(:, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc.inc"
    end subroutine

    subroutine alloc_f64(context, layout, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        real(c_double), pointer, intent(out) :: array(:, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc.inc"
    end subroutine

    subroutine alloc_c64(context, layout, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        complex(c_float), pointer, intent(out) :: array(:, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc.inc"
    end subroutine

    subroutine alloc_c128(context, layout, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        complex(c_double), pointer, intent(out) :: array(:, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc.inc"
    end subroutine

    subroutine alloc_i32(context, layout, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int32_t), pointer, intent(out) :: array(:, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc.inc"
    end subroutine

    subroutine alloc_i64(context, layout, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int64_t), pointer, intent(out) :: array(:, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc.inc"
    end subroutine

    subroutine alloc_fields_f32(context, layout, fields, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: fields
        real(c_float), pointer, intent(out) :: array(:, :, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_fields.inc"
    end subroutine

    subroutine alloc_fields_f64(context, layout, fields, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: fields
        real(c_double), pointer, intent(out) :: array(:, :, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_fields.inc"
    end subroutine

    subroutine alloc_fields_c64(context, layout, fields, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: fields
        complex(c_float), pointer, intent(out) :: array(:, :, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_fields.inc"
    end subroutine

    subroutine alloc_fields_c128(context, layout, fields, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: fields
        complex(c_double), pointer, intent(out) :: array(:, :, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_fields.inc"
    end subroutine

    subroutine alloc_fields_i32(context, layout, fields, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: fields
        integer(c_int32_t), pointer, intent(out) :: array(:, :, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_fields.inc"
    end subroutine

    subroutine alloc_fields_i64(context, layout, fields, array, global, status)
        type(penna_context), intent(in) :: context
        type(penna_layout), intent(in) :: layout
        integer(c_int), intent(in) :: fields
        integer(c_int64_t), pointer, intent(out) :: array(:, :, :, :)
        logical, intent(in), optional :: global
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_fields.inc"
    end subroutine

    subroutine alloc_count32_f32(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(in) :: count
        real(c_float), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count32_f64(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(in) :: count
        real(c_double), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count32_c64(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(in) :: count
        complex(c_float), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count32_c128(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(in) :: count
        complex(c_double), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count32_i32(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(in) :: count
        integer(c_int32_t), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count32_i64(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), intent(in) :: count
        integer(c_int64_t), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count64_f32(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(in) :: count
        real(c_float), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count64_f64(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(in) :: count
        real(c_double), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count64_c64(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(in) :: count
        complex(c_float), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count64_c128(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(in) :: count
        complex(c_double), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count64_i32(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(in) :: count
        integer(c_int32_t), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine alloc_count64_i64(context, count, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), intent(in) :: count
        integer(c_int64_t), pointer, intent(out) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/alloc_count.inc"
    end subroutine

    subroutine free_1_f32(context, array, status)
        type(penna_context), intent(in) :: context
        real(c_float), pointer, intent(inout) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_1_f64(context, array, status)
        type(penna_context), intent(in) :: context
        real(c_double), pointer, intent(inout) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_1_c64(context, array, status)
        type(penna_context), intent(in) :: context
        complex(c_float), pointer, intent(inout) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_1_c128(context, array, status)
        type(penna_context), intent(in) :: context
        complex(c_double), pointer, intent(inout) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_1_i32(context, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), pointer, intent(inout) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_1_i64(context, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), pointer, intent(inout) :: array(:)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_3_f32(context, array, status)
        type(penna_context), intent(in) :: context
        real(c_float), pointer, intent(inout) :: array(:, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_3_f64(context, array, status)
        type(penna_context), intent(in) :: context
        real(c_double), pointer, intent(inout) :: array(:, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_3_c64(context, array, status)
        type(penna_context), intent(in) :: context
        complex(c_float), pointer, intent(inout) :: array(:, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_3_c128(context, array, status)
        type(penna_context), intent(in) :: context
        complex(c_double), pointer, intent(inout) :: array(:, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_3_i32(context, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), pointer, intent(inout) :: array(:, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_3_i64(context, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), pointer, intent(inout) :: array(:, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_4_f32(context, array, status)
        type(penna_context), intent(in) :: context
        real(c_float), pointer, intent(inout) :: array(:, :, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_4_f64(context, array, status)
        type(penna_context), intent(in) :: context
        real(c_double), pointer, intent(inout) :: array(:, :, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_4_c64(context, array, status)
        type(penna_context), intent(in) :: context
        complex(c_float), pointer, intent(inout) :: array(:, :, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_4_c128(context, array, status)
        type(penna_context), intent(in) :: context
        complex(c_double), pointer, intent(inout) :: array(:, :, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_4_i32(context, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int32_t), pointer, intent(inout) :: array(:, :, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine

    subroutine free_4_i64(context, array, status)
        type(penna_context), intent(in) :: context
        integer(c_int64_t), pointer, intent(inout) :: array(:, :, :, :)
        integer(c_int), intent(out), optional :: status
        include "bodies/free.inc"
    end subroutine
end module
