! Penna for Fortran: all of penna.h. The modules behind this one are not for users, and may change.
module penna
    use penna_constants
    use penna_generics
    use penna_streams, only: penna_acc_stream
    use penna_messages, only: penna_status_name, penna_error_message, penna_version
    use penna_handles, only: penna_context, penna_grid, penna_layout, penna_plan, penna_domain, penna_file, &
        penna_type_size
    use penna_fields, only: penna_field
    use penna_contexts, only: penna_context_options, penna_context_info, penna_feature, penna_context_create, &
        penna_context_destroy, penna_context_query, penna_context_feature, penna_context_status, &
        penna_context_print_profile
    use penna_heap, only: penna_register, penna_unregister
    use penna_grids, only: penna_grid_options, penna_grid_info, penna_grid_create, penna_grid_destroy, &
        penna_grid_query, penna_grid_communicators, penna_grid_neighbour
    use penna_layouts, only: penna_layout_options, penna_layout_info, penna_layout_pencil, penna_layout_brick, &
        penna_layout_destroy, penna_layout_query, penna_layout_owner
    use penna_plans, only: penna_plan_info, penna_plan_destroy, penna_plan_explain, penna_plan_query, &
                           penna_plan_set_workspace
    use penna_transposes, only: penna_plan_options, penna_plan_transpose
    use penna_halos, only: penna_halo_options, penna_plan_halo
    use penna_lists, only: penna_list, penna_scatter_options, penna_plan_scatter, penna_scatter_set_lists
    use penna_domains, only: penna_domain_options, penna_domain_create, penna_domain_destroy, penna_domain_owner, &
        penna_migrate, penna_list_ghosts
    use penna_ffts, only: penna_fft_options, penna_fft_info, penna_plan_fft, penna_fft_query, penna_fft_layout, &
        penna_fft_wavenumbers, penna_fft_weights
    use penna_products, only: penna_pointwise, penna_pointwise_arguments, penna_plan_product, penna_plan_convolution
    use penna_c_structs, only: penna_point => c_point, penna_wall => c_wall
    use penna_reductions, only: penna_reduction_options, penna_plan_reduction
    use penna_tridiagonals, only: penna_tridiagonal_options, penna_coefficients, penna_plan_tridiagonal, &
        penna_tridiagonal_factorise
    use penna_poissons, only: penna_poisson_options, penna_plan_poisson, penna_poisson_set_lambda, penna_poisson_mean
    use penna_files, only: penna_file_options, penna_file_create, penna_file_open, penna_file_close, &
        penna_file_discard, penna_file_seek, penna_file_write_coordinates
    use penna_datasets, only: penna_dataset_options, penna_dataset_info, penna_file_inspect
    use penna_attributes, only: penna_file_write_attribute, penna_file_read_attribute, penna_file_write_text, &
        penna_file_read_text
    use penna_tuning, only: penna_operation, penna_candidate, penna_tune_options, penna_choice, penna_report, &
        penna_tune, penna_plan_tune
    implicit none
end module
