! Written by scripts/generate-fortran. Do not edit.
! The structs of penna.h, member for member. Users see the types that other modules make.
module penna_c_structs
    use, intrinsic :: iso_c_binding
    use penna_constants
    implicit none

    type, bind(C) :: c_point
        integer(c_int64_t) :: index(3) = 0
        integer(c_int64_t) :: cell = 0
        real(c_double) :: k(3) = 0
        real(c_double) :: weight = 0
        type(c_ptr) :: parameters = c_null_ptr
        type(c_ptr) :: arrays = c_null_ptr
        type(c_ptr) :: maxima = c_null_ptr
        type(c_ptr) :: sums = c_null_ptr
    end type

    type, bind(C) :: c_context_options
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: memory = 0
        integer(c_int32_t) :: check_calls = 0
        integer(c_int64_t) :: heap_limit = 0
        real(c_double) :: timeout = 0
        integer(c_int32_t) :: profile = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(C) :: c_context_info
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: rank = 0
        integer(c_int32_t) :: ranks = 0
        integer(c_int32_t) :: memory = 0
        integer(c_int32_t) :: mapped_ranks = 0
        integer(c_int64_t) :: heap_used = 0
        integer(c_int64_t) :: heap_size = 0
        integer(c_int32_t) :: first_mapped = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int64_t) :: threads = 0
    end type

    type, bind(C) :: c_feature
        integer(c_size_t) :: size = 0
        type(c_ptr) :: kind = c_null_ptr
        type(c_ptr) :: name = c_null_ptr
        type(c_ptr) :: detail = c_null_ptr
        integer(c_int32_t) :: available = 0
        integer(c_int32_t) :: chosen = 0
    end type

    type, bind(C) :: c_grid_options
        integer(c_size_t) :: size = 0
        integer(c_int64_t) :: dims(3) = 0
        integer(c_int32_t) :: ranks(2) = 0
        integer(c_int32_t) :: rank_order = 0
        integer(c_int32_t) :: reserved = 0
        type(c_ptr) :: x_over_rows = c_null_ptr
        type(c_ptr) :: y_over_rows = c_null_ptr
        type(c_ptr) :: y_over_columns = c_null_ptr
        type(c_ptr) :: z_over_columns = c_null_ptr
    end type

    type, bind(C) :: c_grid_info
        integer(c_size_t) :: size = 0
        integer(c_int64_t) :: dims(3) = 0
        integer(c_int32_t) :: ranks(2) = 0
        integer(c_int32_t) :: position(2) = 0
        integer(c_int32_t) :: rank_order = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(C) :: c_layout_options
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: order(3) = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int64_t) :: halo_low(3) = 0
        integer(c_int64_t) :: halo_high(3) = 0
        integer(c_int64_t) :: padding(3) = 0
    end type

    type, bind(C) :: c_layout_info
        integer(c_size_t) :: size = 0
        integer(c_int64_t) :: dims(3) = 0
        integer(c_int64_t) :: start(3) = 0
        integer(c_int64_t) :: extent(3) = 0
        integer(c_int64_t) :: shape(3) = 0
        integer(c_int64_t) :: stride(3) = 0
        integer(c_int64_t) :: first = 0
        integer(c_int64_t) :: count = 0
        integer(c_int64_t) :: halo_low(3) = 0
        integer(c_int64_t) :: halo_high(3) = 0
        integer(c_int32_t) :: order(3) = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(C) :: c_plan_info
        integer(c_size_t) :: size = 0
        type(c_ptr) :: backend = c_null_ptr
        integer(c_int32_t) :: fields = 0
        integer(c_int32_t) :: route = 0
        integer(c_int32_t) :: exchanges = 0
        integer(c_int32_t) :: peers = 0
        integer(c_int64_t) :: sent_bytes = 0
        integer(c_int64_t) :: workspace_bytes = 0
        integer(c_int64_t) :: message_bytes = 0
    end type

    type, bind(C) :: c_plan_options
        integer(c_size_t) :: size = 0
        type(c_ptr) :: backend = c_null_ptr
        integer(c_int32_t) :: fields = 0
        integer(c_int32_t) :: borrow_workspace = 0
        integer(c_int32_t) :: in_place = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int32_t) :: borrow_messages = 0
        integer(c_int32_t) :: reserved2 = 0
        integer(c_int32_t) :: wire = 0
        integer(c_int32_t) :: reserved3 = 0
    end type

    type, bind(C) :: c_wall
        integer(c_int32_t) :: kind = 0
        integer(c_int32_t) :: place = 0
        real(c_double) :: value = 0
    end type

    type, bind(C) :: c_halo_options
        integer(c_size_t) :: size = 0
        type(c_ptr) :: backend = c_null_ptr
        integer(c_int32_t) :: fields = 0
        integer(c_int32_t) :: borrow_workspace = 0
        integer(c_int32_t) :: periodic(3) = 0
        integer(c_int32_t) :: stencil = 0
        integer(c_int32_t) :: sides = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int64_t) :: width_low(3) = 0
        integer(c_int64_t) :: width_high(3) = 0
        integer(c_int32_t) :: wire = 0
        integer(c_int32_t) :: reserved2 = 0
        integer(c_int32_t) :: components = 0
        integer(c_int32_t) :: accumulates = 0
        type(c_ptr) :: walls = c_null_ptr
    end type

    type, bind(C) :: c_list
        integer(c_size_t) :: size = 0
        integer(c_int64_t) :: count = 0
        type(c_ptr) :: ranks = c_null_ptr
        type(c_ptr) :: indices = c_null_ptr
        type(c_ptr) :: shifts = c_null_ptr
        integer(c_int32_t) :: needs = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(C) :: c_scatter_options
        integer(c_size_t) :: size = 0
        type(c_ptr) :: backend = c_null_ptr
        integer(c_int32_t) :: fields = 0
        integer(c_int32_t) :: components = 0
    end type

    type, bind(C) :: c_domain_options
        integer(c_size_t) :: size = 0
        real(c_double) :: origin(3) = 0
        real(c_double) :: lengths(3) = 0
        integer(c_int32_t) :: periodic(3) = 0
        integer(c_int32_t) :: components = 0
    end type

    type, bind(C) :: c_particles
        integer(c_size_t) :: size = 0
        integer(c_int64_t) :: count = 0
        integer(c_int64_t) :: capacity = 0
        integer(c_int64_t) :: needed = 0
        integer(c_int64_t) :: fields = 0
        type(c_ptr) :: arrays = c_null_ptr
        type(c_ptr) :: bytes = c_null_ptr
        integer(c_int64_t) :: most_needed = 0
    end type

    type, bind(C) :: c_reduction_options
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: over = 0
        integer(c_int32_t) :: op = 0
        integer(c_int32_t) :: fields = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(C) :: c_fft_options
        integer(c_size_t) :: size = 0
        type(c_ptr) :: backend = c_null_ptr
        integer(c_int32_t) :: fields = 0
        integer(c_int32_t) :: borrow_workspace = 0
        integer(c_int32_t) :: kind(3) = 0
        integer(c_int32_t) :: scaling = 0
        type(c_ptr) :: output = c_null_ptr
        integer(c_int64_t) :: modes(3) = 0
        integer(c_int32_t) :: recipe = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int32_t) :: halve = 0
        integer(c_int32_t) :: open(3) = 0
        integer(c_int32_t) :: on_input_ranks = 0
        integer(c_int32_t) :: work_in_output = 0
        integer(c_int32_t) :: wire = 0
        integer(c_int32_t) :: reserved2 = 0
    end type

    type, bind(C) :: c_fft_info
        integer(c_size_t) :: size = 0
        real(c_double) :: normalisation = 0
        integer(c_int32_t) :: spectrum_type = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int64_t) :: output_bytes = 0
    end type

    type, bind(C) :: c_pointwise
        integer(c_size_t) :: size = 0
        type(c_ptr) :: source = c_null_ptr
        type(c_funptr) :: function = c_null_funptr
        integer(c_int32_t) :: type = 0
        integer(c_int32_t) :: inputs = 0
        integer(c_int32_t) :: outputs = 0
        integer(c_int32_t) :: maxima = 0
        integer(c_int32_t) :: sums = 0
        integer(c_int32_t) :: ready_made = 0
        integer(c_int32_t) :: orders(3) = 0
        integer(c_int32_t) :: reserved = 0
        real(c_double) :: lengths(3) = 0
    end type

    type, bind(C) :: c_pointwise_arguments
        integer(c_size_t) :: size = 0
        real(c_double) :: parameters(PENNA_MAX_PARAMETERS) = 0
        type(c_ptr) :: arrays(PENNA_MAX_PARAMETERS) = c_null_ptr
        type(c_ptr) :: maxima = c_null_ptr
        type(c_ptr) :: sums = c_null_ptr
    end type

    type, bind(C) :: c_tridiagonal_options
        integer(c_size_t) :: size = 0
        type(c_ptr) :: backend = c_null_ptr
        integer(c_int32_t) :: fields = 0
        integer(c_int32_t) :: cyclic = 0
    end type

    type, bind(C) :: c_coefficients
        integer(c_size_t) :: size = 0
        type(c_ptr) :: lower = c_null_ptr
        type(c_ptr) :: diagonal = c_null_ptr
        type(c_ptr) :: upper = c_null_ptr
        type(c_ptr) :: lower_array = c_null_ptr
        type(c_ptr) :: diagonal_array = c_null_ptr
        type(c_ptr) :: upper_array = c_null_ptr
        type(c_ptr) :: shifts = c_null_ptr
    end type

    type, bind(C) :: c_poisson_options
        integer(c_size_t) :: size = 0
        type(c_ptr) :: backend = c_null_ptr
        integer(c_int32_t) :: low(3) = 0
        integer(c_int32_t) :: high(3) = 0
        integer(c_int32_t) :: on_nodes(3) = 0
        integer(c_int32_t) :: spectral = 0
        real(c_double) :: lengths(3) = 0
        real(c_double) :: lambda = 0
        type(c_ptr) :: coordinates(3) = c_null_ptr
        integer(c_int64_t) :: coordinate_counts(3) = 0
        integer(c_int32_t) :: recipe = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(C) :: c_file_options
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: serial = 0
        integer(c_int32_t) :: compression = 0
        integer(c_int32_t) :: no_xdmf = 0
        integer(c_int32_t) :: reserved = 0
        real(c_double) :: origin(3) = 0
        real(c_double) :: spacing(3) = 0
        integer(c_int32_t) :: raw = 0
        integer(c_int32_t) :: background = 0
        integer(c_int64_t) :: background_bytes = 0
        type(c_ptr) :: series = c_null_ptr
    end type

    type, bind(C) :: c_dataset_info
        integer(c_size_t) :: size = 0
        integer(c_int64_t) :: dims(3) = 0
        integer(c_int32_t) :: type = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int64_t) :: axes = 0
        integer(c_int64_t) :: shape(PENNA_MAX_DATASET_AXES) = 0
    end type

    type, bind(C) :: c_dataset_options
        integer(c_size_t) :: size = 0
        integer(c_int64_t) :: start(3) = 0
        integer(c_int64_t) :: count(3) = 0
        integer(c_int64_t) :: step(3) = 0
        integer(c_int32_t) :: stored = 0
        integer(c_int32_t) :: convert = 0
        integer(c_int32_t) :: keep_packed = 0
        integer(c_int32_t) :: outer_axes = 0
        integer(c_int32_t) :: inner_axes = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int64_t) :: index(PENNA_MAX_DATASET_AXES) = 0
    end type

    type, bind(C) :: c_operation
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: kind = 0
        integer(c_int32_t) :: type = 0
        integer(c_int32_t) :: from = 0
        integer(c_int32_t) :: to = 0
        type(c_ptr) :: from_layout = c_null_ptr
        type(c_ptr) :: to_layout = c_null_ptr
        type(c_ptr) :: transpose = c_null_ptr
        type(c_ptr) :: halo = c_null_ptr
        type(c_ptr) :: fft = c_null_ptr
        type(c_ptr) :: backends = c_null_ptr
        real(c_double) :: weight = 0
        integer(c_int32_t) :: arrays = 0
        integer(c_int32_t) :: in_place = 0
        type(c_ptr) :: pointwise = c_null_ptr
        type(c_ptr) :: poisson = c_null_ptr
    end type

    type, bind(C) :: c_workload
        integer(c_size_t) :: size = 0
        type(c_ptr) :: grid = c_null_ptr
        type(c_ptr) :: operations = c_null_ptr
        integer(c_int32_t) :: count = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(C) :: c_candidate
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: ranks(2) = 0
        integer(c_int32_t) :: rank_order = 0
        integer(c_int32_t) :: operation = 0
        type(c_ptr) :: backend = c_null_ptr
        type(c_ptr) :: reason = c_null_ptr
        integer(c_int32_t) :: outcome = 0
        integer(c_int32_t) :: trials = 0
        real(c_double) :: seconds = 0
        real(c_double) :: spread = 0
        integer(c_int64_t) :: heap_bytes = 0
        integer(c_int64_t) :: workspace_bytes = 0
        integer(c_int32_t) :: recipe = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(C) :: c_tune_options
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: rows(2) = 0
        integer(c_int32_t) :: columns(2) = 0
        integer(c_int32_t) :: even_splits = 0
        integer(c_int32_t) :: keep_rank_order = 0
        integer(c_int32_t) :: trials = 0
        integer(c_int32_t) :: exhaustive = 0
        real(c_double) :: seconds = 0
        type(c_ptr) :: backends = c_null_ptr
        type(c_ptr) :: cache = c_null_ptr
        type(c_funptr) :: report = c_null_funptr
        type(c_ptr) :: data = c_null_ptr
    end type

    type, bind(C) :: c_choice
        integer(c_size_t) :: size = 0
        integer(c_int32_t) :: ranks(2) = 0
        integer(c_int32_t) :: rank_order = 0
        integer(c_int32_t) :: cached = 0
        real(c_double) :: seconds = 0
        integer(c_int64_t) :: heap_bytes = 0
        integer(c_int64_t) :: workspace_bytes = 0
        type(c_ptr) :: backends(PENNA_MAX_OPERATIONS) = c_null_ptr
        integer(c_int32_t) :: recipes(PENNA_MAX_OPERATIONS) = 0
        real(c_double) :: operation_seconds(PENNA_MAX_OPERATIONS) = 0
    end type
end module
