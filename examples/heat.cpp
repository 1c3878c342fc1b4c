/* Diffusion in a periodic box of side 2 pi: du/dt = the Laplacian of u, by central differences and Euler
 * steps.
 *
 * Each step starts the halo update, works on the cells that need no halo, finishes the update, and works on
 * the rest. On a GPU, a pair of steps is captured once as a CUDA graph and replayed.
 * It starts from one Fourier mode, and checks itself against the decay of that mode. */
#include "solver.h"

#include <algorithm>
#include <array>
#include <vector>

/** Cells by their index from this rank's first interior one. */
struct Block {
    int64_t start[3];
    int64_t extent[3];

    ANYWHERE int64_t count() const { return extent[0] * extent[1] * extent[2]; }

    /** Sets the index of the cell numbered @p i, and returns its element. */
    ANYWHERE int64_t locate(const penna_layout_info &layout, int64_t i, int64_t cell[3]) const
    {
        cell[0] = start[0] + i % extent[0];
        cell[1] = start[1] + i / extent[0] % extent[1];
        cell[2] = start[2] + i / extent[0] / extent[1];
        return layout.first + cell[0] + cell[1] * layout.stride[1] + cell[2] * layout.stride[2];
    }
};

struct Solver {
    static constexpr double ratio = 0.125; // dt / h^2
    static constexpr int64_t partial_errors = 4096;
    const Machine &machine;
    penna_layout_info layout = {sizeof layout};
    penna_plan *halo = nullptr;
    double h;
    Block all = {};
    Block inner = {};  // the cells whose neighbours are all this rank's
    Block rim[6] = {}; // the others
    int64_t rim_count = 0;

    Solver(const Machine &machine, int64_t n) : machine(machine), h(2 * pi / double(n))
    {
        const penna_grid_options grid_options = {sizeof grid_options, {n, n, n}};
        const penna_layout_options haloed = {sizeof haloed, {}, 0, {1, 1, 1}, {1, 1, 1}};
        const penna_halo_options faces = {sizeof faces, nullptr, 1, 0, {1, 1, 1}, PENNA_HALO_STAR};
        penna_grid *grid = nullptr;
        penna_layout *pencils = nullptr;

        check(penna_grid_create(machine.context, &grid_options, &grid));
        check(penna_layout_pencil(grid, PENNA_X, &haloed, &pencils));
        check(penna_layout_query(pencils, PENNA_THIS_RANK, &layout));
        check(penna_plan_halo(pencils, PENNA_F64, &faces, &halo));

        std::copy_n(layout.extent, 3, all.extent);
        inner = all;
        for (int side = 0; side < 6; side++) { // peel each side off in turn
            const int axis = 2 - side / 2;

            rim[side] = inner;
            rim[side].extent[axis] = std::min<int64_t>(1, inner.extent[axis]);
            inner.extent[axis] -= rim[side].extent[axis];
            if (side % 2 == 0)
                inner.start[axis]++;
            else
                rim[side].start[axis] += inner.extent[axis];
            rim_count += rim[side].count();
        }
    }

    ANYWHERE double mode(const int64_t cell[3]) const
    {
        return sin(h * double(layout.start[0] + cell[0]) + 1) *
               sin(h * double(layout.start[1] + cell[1]) + 2) *
               sin(h * double(layout.start[2] + cell[2]) + 3);
    }

    ANYWHERE void advance(const Block &block, int64_t i, const double *u, double *next) const
    {
        int64_t cell[3];
        const int64_t at = block.locate(layout, i, cell);
        const int64_t y = layout.stride[1];
        const int64_t z = layout.stride[2];

        next[at] = u[at] + ratio * (u[at - 1] + u[at + 1] + u[at - y] + u[at + y] + u[at - z] + u[at + z] -
                                    6 * u[at]);
    }

    void start(double *u) const
    {
        machine.loop(all.count(), [=, *this] ANYWHERE(int64_t i) {
            int64_t cell[3];
            const int64_t at = all.locate(layout, i, cell);

            u[at] = mode(cell);
        });
    }

    void step(double *u, double *next, bool overlap) const
    {
        void *const arrays[] = {u};

        check((overlap ? penna_halo_start : penna_halo)(halo, 1, arrays, machine.stream));
        machine.loop(inner.count(), [=, *this] ANYWHERE(int64_t i) { advance(inner, i, u, next); });
        if (overlap)
            check(penna_halo_finish(halo, machine.stream));
        machine.loop(rim_count, [=, *this] ANYWHERE(int64_t i) {
            for (const Block &side : rim) {
                if (i >= 0 && i < side.count())
                    advance(side, i, u, next);
                i -= side.count();
            }
        });
    }

    /** The largest distance of @p u, on any rank, from the mode at this @p amplitude. */
    double error(const double *u, double amplitude) const
    {
        auto *errors = machine.allocate<double>(partial_errors);
        std::vector<double> host(partial_errors);

        machine.loop(partial_errors, [=, *this] ANYWHERE(int64_t first) {
            int64_t cell[3];

            errors[first] = 0;
            for (int64_t i = first; i < all.count(); i += partial_errors) {
                const double found = u[all.locate(layout, i, cell)];
                const double distance = fabs(found - amplitude * mode(cell));

                errors[first] = fmax(errors[first], distance < 1 ? distance : 1); // a NaN counts as 1
            }
        });
        check(penna_allreduce(machine.context, errors, partial_errors, PENNA_F64, PENNA_MAX, machine.stream));
        machine.copy(host.data(), errors, host.size() * sizeof(double));
        return *std::max_element(host.begin(), host.end());
    }
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const Options options(argc, argv,
                          {{"--n", "64"}, {"--steps", "400"}, {"--overlap", "yes"}, {"--memory", "auto"}});
    const auto n = int64_t(options.number("--n", 8, 1 << 16, true));
    const auto steps = int64_t(options.number("--steps", 1, 1e9, true));
    const bool overlap = options.choice("--overlap", {"yes", "no"}) == "yes";
    const Machine machine(options.choice("--memory", {"auto", "host", "cuda"}));
    const Solver solver(machine, n);
    const std::array<double *, 2> u = {machine.allocate<double>(solver.layout.count),
                                       machine.allocate<double>(solver.layout.count)};
    penna_plan_info plan = {sizeof plan};

    check(penna_plan_query(solver.halo, &plan));
    solver.start(u[0]);
    check(penna_context_synchronize(machine.context, machine.stream));
    const double began = MPI_Wtime();
    machine.repeat(steps / 2, std::strncmp(plan.backend, "mpi", 3) != 0, [&] { // MPI cannot be captured
        solver.step(u[0], u[1], overlap);
        solver.step(u[1], u[0], overlap);
    });
    if (steps % 2 == 1)
        solver.step(u[0], u[1], overlap);
    check(penna_context_synchronize(machine.context, machine.stream));
    const double seconds = MPI_Wtime() - began;

    /* The scheme damps the mode by exactly this much a step, which is exp(-3 dt) to second order in h. */
    const double t = double(steps) * Solver::ratio * solver.h * solver.h;
    const double damping = 1 - 6 * Solver::ratio * (1 - std::cos(solver.h));
    const double from_scheme = solver.error(u[steps % 2], std::pow(damping, double(steps)));
    const double from_analytic = solver.error(u[steps % 2], std::exp(-3 * t));
    const bool right = from_scheme < 1e-11 && from_analytic < solver.h * solver.h / 10;

    if (is_first_rank())
        std::printf("%lld^3 on the %s, %lld steps to t = %.4g, %.1f us a step\n"
                    "the error is %.2g from exp(-3t) and %.2g from the scheme's own decay, %s\n",
                    static_cast<long long>(n), machine.gpu ? "GPU" : "CPU", static_cast<long long>(steps), t,
                    1e6 * seconds / double(steps), from_analytic, from_scheme,
                    right ? "as it should be" : "which is WRONG");
    check(penna_context_destroy(machine.context));
    MPI_Finalize();
    return right ? 0 : 1;
}
