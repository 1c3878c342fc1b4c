! Written by scripts/generate-fortran. Do not edit.
! The functions of penna.h, as C declares them, but for those with a communicator.

type(c_ptr) function c_status_name(status) bind(C, name="penna_status_name")
    import
    integer(c_int), value :: status
end function

type(c_ptr) function c_error_message() bind(C, name="penna_error_message")
    import
end function

type(c_ptr) function c_version() bind(C, name="penna_version")
    import
end function

integer(c_size_t) function c_type_size(type) bind(C, name="penna_type_size")
    import
    integer(c_int32_t), value :: type
end function

integer(c_int) function c_context_destroy(context) bind(C, name="penna_context_destroy")
    import
    type(c_ptr), value :: context
end function

integer(c_int) function c_context_query(context, info) bind(C, name="penna_context_query")
    import
    type(c_ptr), value :: context
    type(c_context_info), intent(inout) :: info
end function

integer(c_int) function c_context_feature(context, index, feature) bind(C, name="penna_context_feature")
    import
    type(c_ptr), value :: context
    integer(c_int), value :: index
    type(c_feature), intent(inout) :: feature
end function

integer(c_int) function c_context_status(context) bind(C, name="penna_context_status")
    import
    type(c_ptr), value :: context
end function

integer(c_int) function c_context_synchronize(context, stream) bind(C, name="penna_context_synchronize")
    import
    type(c_ptr), value :: context
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_context_print_profile(context) bind(C, name="penna_context_print_profile")
    import
    type(c_ptr), value :: context
end function

integer(c_int) function c_alloc(context, bytes, array) bind(C, name="penna_alloc")
    import
    type(c_ptr), value :: context
    integer(c_size_t), value :: bytes
    type(c_ptr), intent(inout) :: array
end function

integer(c_int) function c_free(context, array) bind(C, name="penna_free")
    import
    type(c_ptr), value :: context
    type(c_ptr), value :: array
end function

integer(c_int) function c_register(context, array, bytes) bind(C, name="penna_register")
    import
    type(c_ptr), value :: context
    type(c_ptr), value :: array
    integer(c_size_t), value :: bytes
end function

integer(c_int) function c_unregister(context, array) bind(C, name="penna_unregister")
    import
    type(c_ptr), value :: context
    type(c_ptr), value :: array
end function

integer(c_int) function c_grid_create(context, options, grid) bind(C, name="penna_grid_create")
    import
    type(c_ptr), value :: context
    type(c_grid_options), intent(in) :: options
    type(c_ptr), intent(inout) :: grid
end function

integer(c_int) function c_grid_destroy(grid) bind(C, name="penna_grid_destroy")
    import
    type(c_ptr), value :: grid
end function

integer(c_int) function c_grid_query(grid, info) bind(C, name="penna_grid_query")
    import
    type(c_ptr), value :: grid
    type(c_grid_info), intent(inout) :: info
end function

integer(c_int) function c_grid_neighbour(grid, pencil, axis, steps, periodic, rank) bind(C, name="penna_grid_neighbour")
    import
    type(c_ptr), value :: grid
    integer(c_int), value :: pencil
    integer(c_int), value :: axis
    integer(c_int), value :: steps
    integer(c_int), value :: periodic
    integer(c_int), intent(inout) :: rank
end function

integer(c_int) function c_layout_pencil(grid, axis, options, layout) bind(C, name="penna_layout_pencil")
    import
    type(c_ptr), value :: grid
    integer(c_int), value :: axis
    type(c_layout_options), intent(in) :: options
    type(c_ptr), intent(inout) :: layout
end function

integer(c_int) function c_layout_brick(context, dims, start, extent, options, layout) bind(C, name="penna_layout_brick")
    import
    type(c_ptr), value :: context
    integer(c_int64_t), intent(in) :: dims(3)
    integer(c_int64_t), intent(in) :: start(3)
    integer(c_int64_t), intent(in) :: extent(3)
    type(c_layout_options), intent(in) :: options
    type(c_ptr), intent(inout) :: layout
end function

integer(c_int) function c_layout_destroy(layout) bind(C, name="penna_layout_destroy")
    import
    type(c_ptr), value :: layout
end function

integer(c_int) function c_layout_query(layout, rank, info) bind(C, name="penna_layout_query")
    import
    type(c_ptr), value :: layout
    integer(c_int), value :: rank
    type(c_layout_info), intent(inout) :: info
end function

integer(c_int) function c_layout_owner(layout, cell, rank) bind(C, name="penna_layout_owner")
    import
    type(c_ptr), value :: layout
    integer(c_int64_t), intent(in) :: cell(3)
    integer(c_int), intent(inout) :: rank
end function

integer(c_int) function c_plan_destroy(plan) bind(C, name="penna_plan_destroy")
    import
    type(c_ptr), value :: plan
end function

integer(c_int) function c_plan_query(plan, info) bind(C, name="penna_plan_query")
    import
    type(c_ptr), value :: plan
    type(c_plan_info), intent(inout) :: info
end function

integer(c_int) function c_plan_explain(plan, text) bind(C, name="penna_plan_explain")
    import
    type(c_ptr), value :: plan
    type(c_ptr), intent(inout) :: text
end function

integer(c_int) function c_plan_set_workspace(plan, workspace, bytes) bind(C, name="penna_plan_set_workspace")
    import
    type(c_ptr), value :: plan
    type(c_ptr), value :: workspace
    integer(c_size_t), value :: bytes
end function

integer(c_int) function c_plan_transpose(from, to, type, options, plan) bind(C, name="penna_plan_transpose")
    import
    type(c_ptr), value :: from
    type(c_ptr), value :: to
    integer(c_int32_t), value :: type
    type(c_plan_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_transpose(plan, fields, in, out, stream) bind(C, name="penna_transpose")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: in(*)
    type(c_ptr), intent(in) :: out(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_transpose_start(plan, fields, in, out, stream) bind(C, name="penna_transpose_start")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: in(*)
    type(c_ptr), intent(in) :: out(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_transpose_finish(plan, stream) bind(C, name="penna_transpose_finish")
    import
    type(c_ptr), value :: plan
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_plan_halo(layout, type, options, plan) bind(C, name="penna_plan_halo")
    import
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    type(c_halo_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_halo(plan, fields, arrays, stream) bind(C, name="penna_halo")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_halo_start(plan, fields, arrays, stream) bind(C, name="penna_halo_start")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_halo_finish(plan, stream) bind(C, name="penna_halo_finish")
    import
    type(c_ptr), value :: plan
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_halo_accumulate(plan, fields, arrays, stream) bind(C, name="penna_halo_accumulate")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_halo_accumulate_start(plan, fields, arrays, stream) bind(C, &
    name="penna_halo_accumulate_start")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_halo_accumulate_finish(plan, stream) bind(C, name="penna_halo_accumulate_finish")
    import
    type(c_ptr), value :: plan
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_plan_scatter(context, type, options, plan) bind(C, name="penna_plan_scatter")
    import
    type(c_ptr), value :: context
    integer(c_int32_t), value :: type
    type(c_scatter_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_scatter_set_lists(plan, owned, pulses, lists, ghosts) bind(C, name="penna_scatter_set_lists")
    import
    type(c_ptr), value :: plan
    integer(c_int64_t), value :: owned
    integer(c_int), value :: pulses
    type(c_list), intent(in) :: lists(*)
    integer(c_int64_t), intent(inout) :: ghosts(*)
end function

integer(c_int) function c_scatter(plan, fields, arrays, stream) bind(C, name="penna_scatter")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_scatter_start(plan, fields, arrays, stream) bind(C, name="penna_scatter_start")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_scatter_finish(plan, stream) bind(C, name="penna_scatter_finish")
    import
    type(c_ptr), value :: plan
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_scatter_accumulate(plan, fields, arrays, stream) bind(C, name="penna_scatter_accumulate")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_scatter_accumulate_start(plan, fields, arrays, stream) bind(C, &
    name="penna_scatter_accumulate_start")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_scatter_accumulate_finish(plan, stream) bind(C, name="penna_scatter_accumulate_finish")
    import
    type(c_ptr), value :: plan
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_domain_create(layout, type, options, domain) bind(C, name="penna_domain_create")
    import
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    type(c_domain_options), intent(in) :: options
    type(c_ptr), intent(inout) :: domain
end function

integer(c_int) function c_domain_destroy(domain) bind(C, name="penna_domain_destroy")
    import
    type(c_ptr), value :: domain
end function

integer(c_int) function c_domain_owner(domain, position, rank) bind(C, name="penna_domain_owner")
    import
    type(c_ptr), value :: domain
    real(c_double), intent(in) :: position(3)
    integer(c_int), intent(inout) :: rank
end function

integer(c_int) function c_migrate(domain, particles, stream) bind(C, name="penna_migrate")
    import
    type(c_ptr), value :: domain
    type(c_particles), intent(inout) :: particles
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_list_ghosts(domain, particles, cutoff, list, stream) bind(C, name="penna_list_ghosts")
    import
    type(c_ptr), value :: domain
    type(c_particles), intent(in) :: particles
    real(c_double), value :: cutoff
    type(c_list), intent(inout) :: list
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_allreduce(context, values, count, type, op, stream) bind(C, name="penna_allreduce")
    import
    type(c_ptr), value :: context
    type(c_ptr), value :: values
    integer(c_int64_t), value :: count
    integer(c_int32_t), value :: type
    integer(c_int), value :: op
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_plan_reduction(layout, type, options, plan) bind(C, name="penna_plan_reduction")
    import
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    type(c_reduction_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_reduce(plan, fields, arrays, results, stream) bind(C, name="penna_reduce")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    type(c_ptr), value :: results
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_plan_fft(input, type, options, plan) bind(C, name="penna_plan_fft")
    import
    type(c_ptr), value :: input
    integer(c_int32_t), value :: type
    type(c_fft_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_fft_query(plan, info) bind(C, name="penna_fft_query")
    import
    type(c_ptr), value :: plan
    type(c_fft_info), intent(inout) :: info
end function

integer(c_int) function c_fft_layout(plan, spectrum) bind(C, name="penna_fft_layout")
    import
    type(c_ptr), value :: plan
    type(c_ptr), intent(inout) :: spectrum
end function

integer(c_int) function c_fft_wavenumbers(plan, axis, wavenumbers) bind(C, name="penna_fft_wavenumbers")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: axis
    integer(c_int64_t), intent(inout) :: wavenumbers(*)
end function

integer(c_int) function c_fft_weights(plan, axis, weights) bind(C, name="penna_fft_weights")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: axis
    real(c_double), intent(inout) :: weights(*)
end function

integer(c_int) function c_fft_forward(plan, fields, in, out, stream) bind(C, name="penna_fft_forward")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: in(*)
    type(c_ptr), intent(in) :: out(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_fft_backward(plan, fields, in, out, stream) bind(C, name="penna_fft_backward")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: in(*)
    type(c_ptr), intent(in) :: out(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_plan_product(grid, type, operation, options, plan) bind(C, name="penna_plan_product")
    import
    type(c_ptr), value :: grid
    integer(c_int32_t), value :: type
    type(c_pointwise), intent(in) :: operation
    type(c_fft_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_product(plan, in, out, arguments, stream) bind(C, name="penna_product")
    import
    type(c_ptr), value :: plan
    type(c_ptr), intent(in) :: in(*)
    type(c_ptr), intent(in) :: out(*)
    type(c_pointwise_arguments), intent(in) :: arguments
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_plan_convolution(grid, type, operation, options, plan) bind(C, name="penna_plan_convolution")
    import
    type(c_ptr), value :: grid
    integer(c_int32_t), value :: type
    type(c_pointwise), intent(in) :: operation
    type(c_fft_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_convolve(plan, in, out, arguments, stream) bind(C, name="penna_convolve")
    import
    type(c_ptr), value :: plan
    type(c_ptr), intent(in) :: in(*)
    type(c_ptr), intent(in) :: out(*)
    type(c_pointwise_arguments), intent(in) :: arguments
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_plan_tridiagonal(layout, type, axis, options, plan) bind(C, name="penna_plan_tridiagonal")
    import
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    integer(c_int), value :: axis
    type(c_tridiagonal_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_tridiagonal_factorise(plan, coefficients) bind(C, name="penna_tridiagonal_factorise")
    import
    type(c_ptr), value :: plan
    type(c_coefficients), intent(in) :: coefficients
end function

integer(c_int) function c_tridiagonal(plan, fields, arrays, stream) bind(C, name="penna_tridiagonal")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: arrays(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_plan_poisson(layout, type, options, plan) bind(C, name="penna_plan_poisson")
    import
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    type(c_poisson_options), intent(in) :: options
    type(c_ptr), intent(inout) :: plan
end function

integer(c_int) function c_poisson_set_lambda(plan, lambda) bind(C, name="penna_poisson_set_lambda")
    import
    type(c_ptr), value :: plan
    real(c_double), value :: lambda
end function

integer(c_int) function c_poisson(plan, fields, in, out, stream) bind(C, name="penna_poisson")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: fields
    type(c_ptr), intent(in) :: in(*)
    type(c_ptr), intent(in) :: out(*)
    integer(c_intptr_t), value :: stream
end function

integer(c_int) function c_poisson_mean(plan, mean) bind(C, name="penna_poisson_mean")
    import
    type(c_ptr), value :: plan
    real(c_double), intent(inout) :: mean
end function

integer(c_int) function c_file_create(context, path, options, file) bind(C, name="penna_file_create")
    import
    type(c_ptr), value :: context
    character(kind=c_char), intent(in) :: path(*)
    type(c_file_options), intent(in) :: options
    type(c_ptr), intent(inout) :: file
end function

integer(c_int) function c_file_open(context, path, options, file) bind(C, name="penna_file_open")
    import
    type(c_ptr), value :: context
    character(kind=c_char), intent(in) :: path(*)
    type(c_file_options), intent(in) :: options
    type(c_ptr), intent(inout) :: file
end function

integer(c_int) function c_file_close(file) bind(C, name="penna_file_close")
    import
    type(c_ptr), value :: file
end function

integer(c_int) function c_file_discard(file) bind(C, name="penna_file_discard")
    import
    type(c_ptr), value :: file
end function

integer(c_int) function c_file_write(file, name, layout, type, array) bind(C, name="penna_file_write")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    type(c_ptr), value :: array
end function

integer(c_int) function c_file_read(file, name, layout, type, array) bind(C, name="penna_file_read")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    type(c_ptr), value :: array
end function

integer(c_int) function c_file_write_part(file, name, layout, type, array, options) bind(C, &
    name="penna_file_write_part")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    type(c_ptr), value :: array
    type(c_dataset_options), intent(in) :: options
end function

integer(c_int) function c_file_read_part(file, name, layout, type, array, options) bind(C, name="penna_file_read_part")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    type(c_ptr), value :: layout
    integer(c_int32_t), value :: type
    type(c_ptr), value :: array
    type(c_dataset_options), intent(in) :: options
end function

integer(c_int) function c_file_write_rows(file, name, type, count, rows, options) bind(C, name="penna_file_write_rows")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    integer(c_int32_t), value :: type
    integer(c_int64_t), value :: count
    type(c_ptr), value :: rows
    type(c_dataset_options), intent(in) :: options
end function

integer(c_int) function c_file_read_rows(file, name, type, first, count, rows, options) bind(C, &
    name="penna_file_read_rows")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    integer(c_int32_t), value :: type
    integer(c_int64_t), value :: first
    integer(c_int64_t), value :: count
    type(c_ptr), value :: rows
    type(c_dataset_options), intent(in) :: options
end function

integer(c_int) function c_file_seek(file, offset) bind(C, name="penna_file_seek")
    import
    type(c_ptr), value :: file
    integer(c_int64_t), value :: offset
end function

integer(c_int) function c_file_write_coordinates(file, axis, count, values) bind(C, name="penna_file_write_coordinates")
    import
    type(c_ptr), value :: file
    integer(c_int), value :: axis
    integer(c_int64_t), value :: count
    real(c_double), intent(in) :: values(*)
end function

integer(c_int) function c_file_inspect(file, name, info) bind(C, name="penna_file_inspect")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    type(c_dataset_info), intent(inout) :: info
end function

integer(c_int) function c_file_write_attribute(file, name, type, value) bind(C, name="penna_file_write_attribute")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    integer(c_int32_t), value :: type
    type(c_ptr), value :: value
end function

integer(c_int) function c_file_read_attribute(file, name, type, value) bind(C, name="penna_file_read_attribute")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    integer(c_int32_t), value :: type
    type(c_ptr), value :: value
end function

integer(c_int) function c_file_write_numbers(file, name, type, count, values) bind(C, name="penna_file_write_numbers")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    integer(c_int32_t), value :: type
    integer(c_int64_t), value :: count
    type(c_ptr), value :: values
end function

integer(c_int) function c_file_read_numbers(file, name, type, capacity, values, count) bind(C, &
    name="penna_file_read_numbers")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    integer(c_int32_t), value :: type
    integer(c_int64_t), value :: capacity
    type(c_ptr), value :: values
    integer(c_int64_t), intent(inout) :: count
end function

integer(c_int) function c_file_write_text(file, name, text) bind(C, name="penna_file_write_text")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    character(kind=c_char), intent(in) :: text(*)
end function

integer(c_int) function c_file_read_text(file, name, capacity, text, length) bind(C, name="penna_file_read_text")
    import
    type(c_ptr), value :: file
    character(kind=c_char), intent(in) :: name(*)
    integer(c_int64_t), value :: capacity
    character(kind=c_char), intent(inout) :: text(*)
    integer(c_int64_t), intent(inout) :: length
end function

integer(c_int) function c_tune(context, workload, options, choice) bind(C, name="penna_tune")
    import
    type(c_ptr), value :: context
    type(c_workload), intent(in) :: workload
    type(c_tune_options), intent(in) :: options
    type(c_choice), intent(inout) :: choice
end function

integer(c_int) function c_plan_tune(plan, arrays, options, choice) bind(C, name="penna_plan_tune")
    import
    type(c_ptr), value :: plan
    integer(c_int), value :: arrays
    type(c_tune_options), intent(in) :: options
    type(c_choice), intent(inout) :: choice
end function
