# Written by scripts/generate-python. Do not edit.
import ctypes as c
from collections.abc import Sequence
from typing import Any

VERSION_MAJOR = 0
VERSION_MINOR = 2
VERSION_PATCH = 0
MAX_PARAMETERS = 16
MAX_REDUCTIONS = 8
OK = 0
INVALID_ARGUMENT = 1
MISMATCH = 2
NO_MEMORY = 3
UNSUPPORTED = 4
BUSY = 5
TIMED_OUT = 6
SYSTEM_ERROR = 7
F32 = -1
F64 = -2
C64 = -3
C128 = -4
I32 = -5
I64 = -6
X = 0
Y = 1
Z = 2
MAX_FIELDS = 128
MEMORY_HOST = 0
MEMORY_CUDA = 1
PROFILE_TABLE = 1
PROFILE_JSON = 2
ROW_MAJOR = 0
COLUMN_MAJOR = 1
THIS_RANK = -1
ROUTE_NONE = 0
ROUTE_DIRECT = 1
ROUTE_STAGED = 2
ROUTE_MESSAGES = 3
HALO_BOX = 0
HALO_STAR = 1
X_LOW = 1
X_HIGH = 2
Y_LOW = 4
Y_HIGH = 8
Z_LOW = 16
Z_HIGH = 32
SIDE_DEFAULT = 0
SIDE_DIRICHLET = 1
SIDE_NEUMANN = 2
SIDE_MIRROR = 3
SIDE_OPEN = 4
WALL_BETWEEN = 0
WALL_ON_END = 1
WALL_ON_HALO = 2
MAX_PULSES = 32
SUM = 0
MIN = 1
MAX = 2
OVER_X = 1
OVER_Y = 2
OVER_Z = 4
FFT_FOURIER = 0
FFT_NONE = 1
FFT_WHOLE = 2
FFT_COSINE_1 = 3
FFT_COSINE_2 = 4
FFT_COSINE_3 = 5
FFT_COSINE_4 = 6
FFT_SINE_1 = 7
FFT_SINE_2 = 8
FFT_SINE_3 = 9
FFT_SINE_4 = 10
SCALE_NONE = 0
SCALE_FORWARD = 1
SCALE_BACKWARD = 2
SCALE_UNITARY = 3
HALVE_FIRST = 0
HALVE_X = 1
HALVE_Y = 2
HALVE_Z = 3
MULTIPLY = 1
MULTIPLY_REAL = 2
DERIVATIVE = 3
INVERSE_LAPLACIAN = 4
MAX_DATASET_AXES = 8
OPERATION_TRANSPOSE = 0
OPERATION_HALO = 1
OPERATION_FFT = 2
OPERATION_PRODUCT = 3
OPERATION_CONVOLUTION = 4
OPERATION_POISSON = 5
ARRAYS_HEAP = 0
ARRAYS_REGISTERED = 1
ARRAYS_PLAIN = 2
MAX_OPERATIONS = 32
CANDIDATE_TIMED = 0
CANDIDATE_DROPPED = 1
CANDIDATE_SKIPPED = 2
CANDIDATE_FAILED = 3


class point(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("index", c.c_int64 * 3),
        ("cell", c.c_int64),
        ("k", c.c_double * 3),
        ("weight", c.c_double),
        ("parameters", c.c_void_p),
        ("arrays", c.c_void_p),
        ("maxima", c.c_void_p),
        ("sums", c.c_void_p),
    )


class context_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("memory", c.c_int32),
        ("check_calls", c.c_int32),
        ("heap_limit", c.c_int64),
        ("timeout", c.c_double),
        ("profile", c.c_int32),
        ("reserved", c.c_int32),
    )


class context_info(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("rank", c.c_int32),
        ("ranks", c.c_int32),
        ("memory", c.c_int32),
        ("mapped_ranks", c.c_int32),
        ("heap_used", c.c_int64),
        ("heap_size", c.c_int64),
        ("first_mapped", c.c_int32),
        ("reserved", c.c_int32),
        ("threads", c.c_int64),
    )


class feature(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("kind", c.c_char_p),
        ("name", c.c_char_p),
        ("detail", c.c_char_p),
        ("available", c.c_int32),
        ("chosen", c.c_int32),
    )


class grid_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("dims", c.c_int64 * 3),
        ("ranks", c.c_int32 * 2),
        ("rank_order", c.c_int32),
        ("reserved", c.c_int32),
        ("x_over_rows", c.c_void_p),
        ("y_over_rows", c.c_void_p),
        ("y_over_columns", c.c_void_p),
        ("z_over_columns", c.c_void_p),
    )


class grid_info(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("dims", c.c_int64 * 3),
        ("ranks", c.c_int32 * 2),
        ("position", c.c_int32 * 2),
        ("rank_order", c.c_int32),
        ("reserved", c.c_int32),
    )


class layout_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("order", c.c_int32 * 3),
        ("reserved", c.c_int32),
        ("halo_low", c.c_int64 * 3),
        ("halo_high", c.c_int64 * 3),
        ("padding", c.c_int64 * 3),
    )


class layout_info(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("dims", c.c_int64 * 3),
        ("start", c.c_int64 * 3),
        ("extent", c.c_int64 * 3),
        ("shape", c.c_int64 * 3),
        ("stride", c.c_int64 * 3),
        ("first", c.c_int64),
        ("count", c.c_int64),
        ("halo_low", c.c_int64 * 3),
        ("halo_high", c.c_int64 * 3),
        ("order", c.c_int32 * 3),
        ("reserved", c.c_int32),
    )


class plan_info(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("backend", c.c_char_p),
        ("fields", c.c_int32),
        ("route", c.c_int32),
        ("exchanges", c.c_int32),
        ("peers", c.c_int32),
        ("sent_bytes", c.c_int64),
        ("workspace_bytes", c.c_int64),
        ("message_bytes", c.c_int64),
    )


class plan_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("backend", c.c_char_p),
        ("fields", c.c_int32),
        ("borrow_workspace", c.c_int32),
        ("in_place", c.c_int32),
        ("reserved", c.c_int32),
        ("borrow_messages", c.c_int32),
        ("reserved2", c.c_int32),
        ("wire", c.c_int32),
        ("reserved3", c.c_int32),
    )


class wall(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("kind", c.c_int32),
        ("place", c.c_int32),
        ("value", c.c_double),
    )


class halo_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("backend", c.c_char_p),
        ("fields", c.c_int32),
        ("borrow_workspace", c.c_int32),
        ("periodic", c.c_int32 * 3),
        ("stencil", c.c_int32),
        ("sides", c.c_int32),
        ("reserved", c.c_int32),
        ("width_low", c.c_int64 * 3),
        ("width_high", c.c_int64 * 3),
        ("wire", c.c_int32),
        ("reserved2", c.c_int32),
        ("components", c.c_int32),
        ("accumulates", c.c_int32),
        ("walls", c.c_void_p),
    )


class list(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("count", c.c_int64),
        ("ranks", c.c_void_p),
        ("indices", c.c_void_p),
        ("shifts", c.c_void_p),
        ("needs", c.c_int32),
        ("reserved", c.c_int32),
    )


class scatter_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("backend", c.c_char_p),
        ("fields", c.c_int32),
        ("components", c.c_int32),
    )


class domain_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("origin", c.c_double * 3),
        ("lengths", c.c_double * 3),
        ("periodic", c.c_int32 * 3),
        ("components", c.c_int32),
    )


class particles(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("count", c.c_int64),
        ("capacity", c.c_int64),
        ("needed", c.c_int64),
        ("fields", c.c_int64),
        ("arrays", c.c_void_p),
        ("bytes", c.c_void_p),
        ("most_needed", c.c_int64),
    )


class reduction_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("over", c.c_int32),
        ("op", c.c_int32),
        ("fields", c.c_int32),
        ("reserved", c.c_int32),
    )


class fft_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("backend", c.c_char_p),
        ("fields", c.c_int32),
        ("borrow_workspace", c.c_int32),
        ("kind", c.c_int32 * 3),
        ("scaling", c.c_int32),
        ("output", c.c_void_p),
        ("modes", c.c_int64 * 3),
        ("recipe", c.c_int32),
        ("reserved", c.c_int32),
        ("halve", c.c_int32),
        ("open", c.c_int32 * 3),
        ("on_input_ranks", c.c_int32),
        ("work_in_output", c.c_int32),
        ("wire", c.c_int32),
        ("reserved2", c.c_int32),
    )


class fft_info(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("normalisation", c.c_double),
        ("spectrum_type", c.c_int32),
        ("reserved", c.c_int32),
        ("output_bytes", c.c_int64),
    )


class pointwise(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("source", c.c_char_p),
        ("function", c.c_void_p),
        ("type", c.c_int32),
        ("inputs", c.c_int32),
        ("outputs", c.c_int32),
        ("maxima", c.c_int32),
        ("sums", c.c_int32),
        ("ready_made", c.c_int32),
        ("orders", c.c_int32 * 3),
        ("reserved", c.c_int32),
        ("lengths", c.c_double * 3),
    )


class pointwise_arguments(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("parameters", c.c_double * MAX_PARAMETERS),
        ("arrays", c.c_void_p * MAX_PARAMETERS),
        ("maxima", c.c_void_p),
        ("sums", c.c_void_p),
    )


class tridiagonal_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("backend", c.c_char_p),
        ("fields", c.c_int32),
        ("cyclic", c.c_int32),
    )


class coefficients(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("lower", c.c_void_p),
        ("diagonal", c.c_void_p),
        ("upper", c.c_void_p),
        ("lower_array", c.c_void_p),
        ("diagonal_array", c.c_void_p),
        ("upper_array", c.c_void_p),
        ("shifts", c.c_void_p),
    )


class poisson_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("backend", c.c_char_p),
        ("low", c.c_int32 * 3),
        ("high", c.c_int32 * 3),
        ("on_nodes", c.c_int32 * 3),
        ("spectral", c.c_int32),
        ("lengths", c.c_double * 3),
        ("lambda", c.c_double),
        ("coordinates", c.c_void_p * 3),
        ("coordinate_counts", c.c_int64 * 3),
        ("recipe", c.c_int32),
        ("reserved", c.c_int32),
    )


class file_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("serial", c.c_int32),
        ("compression", c.c_int32),
        ("no_xdmf", c.c_int32),
        ("reserved", c.c_int32),
        ("origin", c.c_double * 3),
        ("spacing", c.c_double * 3),
        ("raw", c.c_int32),
        ("background", c.c_int32),
        ("background_bytes", c.c_int64),
        ("series", c.c_char_p),
    )


class dataset_info(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("dims", c.c_int64 * 3),
        ("type", c.c_int32),
        ("reserved", c.c_int32),
        ("axes", c.c_int64),
        ("shape", c.c_int64 * MAX_DATASET_AXES),
    )


class dataset_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("start", c.c_int64 * 3),
        ("count", c.c_int64 * 3),
        ("step", c.c_int64 * 3),
        ("stored", c.c_int32),
        ("convert", c.c_int32),
        ("keep_packed", c.c_int32),
        ("outer_axes", c.c_int32),
        ("inner_axes", c.c_int32),
        ("reserved", c.c_int32),
        ("index", c.c_int64 * MAX_DATASET_AXES),
    )


class operation(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("kind", c.c_int32),
        ("type", c.c_int32),
        ("from", c.c_int32),
        ("to", c.c_int32),
        ("from_layout", c.c_void_p),
        ("to_layout", c.c_void_p),
        ("transpose", c.c_void_p),
        ("halo", c.c_void_p),
        ("fft", c.c_void_p),
        ("backends", c.c_char_p),
        ("weight", c.c_double),
        ("arrays", c.c_int32),
        ("in_place", c.c_int32),
        ("pointwise", c.c_void_p),
        ("poisson", c.c_void_p),
    )


class workload(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("grid", c.c_void_p),
        ("operations", c.c_void_p),
        ("count", c.c_int32),
        ("reserved", c.c_int32),
    )


class candidate(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("ranks", c.c_int32 * 2),
        ("rank_order", c.c_int32),
        ("operation", c.c_int32),
        ("backend", c.c_char_p),
        ("reason", c.c_char_p),
        ("outcome", c.c_int32),
        ("trials", c.c_int32),
        ("seconds", c.c_double),
        ("spread", c.c_double),
        ("heap_bytes", c.c_int64),
        ("workspace_bytes", c.c_int64),
        ("recipe", c.c_int32),
        ("reserved", c.c_int32),
    )


class tune_options(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("rows", c.c_int32 * 2),
        ("columns", c.c_int32 * 2),
        ("even_splits", c.c_int32),
        ("keep_rank_order", c.c_int32),
        ("trials", c.c_int32),
        ("exhaustive", c.c_int32),
        ("seconds", c.c_double),
        ("backends", c.c_char_p),
        ("cache", c.c_char_p),
        ("report", c.c_void_p),
        ("data", c.c_void_p),
    )


class choice(c.Structure):
    __slots__ = ()
    _fields_ = (
        ("size", c.c_size_t),
        ("ranks", c.c_int32 * 2),
        ("rank_order", c.c_int32),
        ("cached", c.c_int32),
        ("seconds", c.c_double),
        ("heap_bytes", c.c_int64),
        ("workspace_bytes", c.c_int64),
        ("backends", c.c_char_p),
        ("recipes", c.c_int32 * MAX_OPERATIONS),
        ("operation_seconds", c.c_double * MAX_OPERATIONS),
    )


# The result, and then the parameters.
PROTOTYPES: dict[str, Sequence[Any]] = {
    "penna_status_name": [c.c_char_p, c.c_int],
    "penna_error_message": [c.c_char_p],
    "penna_version": [c.c_char_p],
    "penna_type_size": [c.c_size_t, c.c_int32],
    "penna_context_destroy": [c.c_int, c.c_void_p],
    "penna_context_query": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_context_feature": [c.c_int, c.c_void_p, c.c_int, c.c_void_p],
    "penna_context_status": [c.c_int, c.c_void_p],
    "penna_context_synchronize": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_context_print_profile": [c.c_int, c.c_void_p],
    "penna_alloc": [c.c_int, c.c_void_p, c.c_size_t, c.c_void_p],
    "penna_free": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_register": [c.c_int, c.c_void_p, c.c_void_p, c.c_size_t],
    "penna_unregister": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_grid_create": [c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_grid_destroy": [c.c_int, c.c_void_p],
    "penna_grid_query": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_grid_neighbour": [c.c_int, c.c_void_p, c.c_int, c.c_int, c.c_int, c.c_int, c.c_void_p],
    "penna_layout_pencil": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_layout_brick": [c.c_int, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_layout_destroy": [c.c_int, c.c_void_p],
    "penna_layout_query": [c.c_int, c.c_void_p, c.c_int, c.c_void_p],
    "penna_layout_owner": [c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_plan_destroy": [c.c_int, c.c_void_p],
    "penna_plan_query": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_plan_explain": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_plan_set_workspace": [c.c_int, c.c_void_p, c.c_void_p, c.c_size_t],
    "penna_plan_transpose": [c.c_int, c.c_void_p, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_transpose": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_transpose_start": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_transpose_finish": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_plan_halo": [c.c_int, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_halo": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_halo_start": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_halo_finish": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_halo_accumulate": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_halo_accumulate_start": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_halo_accumulate_finish": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_plan_scatter": [c.c_int, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_scatter_set_lists": [c.c_int, c.c_void_p, c.c_int64, c.c_int, c.c_void_p, c.c_void_p],
    "penna_scatter": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_scatter_start": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_scatter_finish": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_scatter_accumulate": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_scatter_accumulate_start": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_scatter_accumulate_finish": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_domain_create": [c.c_int, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_domain_destroy": [c.c_int, c.c_void_p],
    "penna_domain_owner": [c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_migrate": [c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_list_ghosts": [c.c_int, c.c_void_p, c.c_void_p, c.c_double, c.c_void_p, c.c_void_p],
    "penna_allreduce": [c.c_int, c.c_void_p, c.c_void_p, c.c_int64, c.c_int32, c.c_int, c.c_void_p],
    "penna_plan_reduction": [c.c_int, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_reduce": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_plan_fft": [c.c_int, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_fft_query": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_fft_layout": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_fft_wavenumbers": [c.c_int, c.c_void_p, c.c_int, c.c_void_p],
    "penna_fft_weights": [c.c_int, c.c_void_p, c.c_int, c.c_void_p],
    "penna_fft_forward": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_fft_backward": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_plan_product": [c.c_int, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_product": [c.c_int, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_plan_convolution": [c.c_int, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_convolve": [c.c_int, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_plan_tridiagonal": [c.c_int, c.c_void_p, c.c_int32, c.c_int, c.c_void_p, c.c_void_p],
    "penna_tridiagonal_factorise": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_tridiagonal": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
    "penna_plan_poisson": [c.c_int, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_poisson_set_lambda": [c.c_int, c.c_void_p, c.c_double],
    "penna_poisson": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_poisson_mean": [c.c_int, c.c_void_p, c.c_void_p],
    "penna_file_create": [c.c_int, c.c_void_p, c.c_char_p, c.c_void_p, c.c_void_p],
    "penna_file_open": [c.c_int, c.c_void_p, c.c_char_p, c.c_void_p, c.c_void_p],
    "penna_file_close": [c.c_int, c.c_void_p],
    "penna_file_discard": [c.c_int, c.c_void_p],
    "penna_file_write": [c.c_int, c.c_void_p, c.c_char_p, c.c_void_p, c.c_int32, c.c_void_p],
    "penna_file_read": [c.c_int, c.c_void_p, c.c_char_p, c.c_void_p, c.c_int32, c.c_void_p],
    "penna_file_write_part": [c.c_int, c.c_void_p, c.c_char_p, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_file_read_part": [c.c_int, c.c_void_p, c.c_char_p, c.c_void_p, c.c_int32, c.c_void_p, c.c_void_p],
    "penna_file_write_rows": [c.c_int, c.c_void_p, c.c_char_p, c.c_int32, c.c_int64, c.c_void_p, c.c_void_p],
    "penna_file_read_rows": [c.c_int, c.c_void_p, c.c_char_p, c.c_int32, c.c_int64, c.c_int64, c.c_void_p, c.c_void_p],
    "penna_file_seek": [c.c_int, c.c_void_p, c.c_int64],
    "penna_file_write_coordinates": [c.c_int, c.c_void_p, c.c_int, c.c_int64, c.c_void_p],
    "penna_file_inspect": [c.c_int, c.c_void_p, c.c_char_p, c.c_void_p],
    "penna_file_write_attribute": [c.c_int, c.c_void_p, c.c_char_p, c.c_int32, c.c_void_p],
    "penna_file_read_attribute": [c.c_int, c.c_void_p, c.c_char_p, c.c_int32, c.c_void_p],
    "penna_file_write_numbers": [c.c_int, c.c_void_p, c.c_char_p, c.c_int32, c.c_int64, c.c_void_p],
    "penna_file_read_numbers": [c.c_int, c.c_void_p, c.c_char_p, c.c_int32, c.c_int64, c.c_void_p, c.c_void_p],
    "penna_file_write_text": [c.c_int, c.c_void_p, c.c_char_p, c.c_char_p],
    "penna_file_read_text": [c.c_int, c.c_void_p, c.c_char_p, c.c_int64, c.c_char_p, c.c_void_p],
    "penna_tune": [c.c_int, c.c_void_p, c.c_void_p, c.c_void_p, c.c_void_p],
    "penna_plan_tune": [c.c_int, c.c_void_p, c.c_int, c.c_void_p, c.c_void_p],
}
