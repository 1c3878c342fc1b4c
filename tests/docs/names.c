#include <penna.h>

extern MPI_Comm comm;
extern int rank_on_node, device_count;
extern penna_context *context;
extern penna_grid *grid;
extern penna_layout *x, *layout, *x_pencils, *y_pencils, *pencils, *other_pencils;
extern const penna_layout *spectrum;
extern penna_plan *fft, *halo, *x_to_y, *scatter;
extern penna_domain *domain;
extern penna_file *file;
extern penna_dataset_info info;
extern penna_grid_options grid_options;
extern penna_layout_options haloed;
extern penna_plan_options plan_options;
extern penna_halo_options halo_options;
extern penna_stream stream;
extern void *u, *v, *w, *u_y, *v_y, *w_y, *u_hat, *positions, *velocities, *tags;
extern int64_t *ky, count, capacity, first;
extern double t;

int cudaSetDevice(int device);
void update_cells_that_need_no_halo(void *array, penna_stream on);
void update_the_rest(void *array, penna_stream on);
