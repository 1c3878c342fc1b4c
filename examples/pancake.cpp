/* A particle-mesh gravity solver in an Einstein-de Sitter universe, in a periodic box of n^3 unit cells.
 *
 * Each step migrates the particles, deposits their mass by cloud-in-cell, solves Poisson's equation, and
 * interpolates the force. It follows one plane wave along z, for which Zel'dovich's approximation is exact
 * until the particles cross at a = 1, and checks itself against that. */
#include "solver.h"

#include <algorithm>
#include <utility>

/* The force -grad(phi), where the Laplacian of phi is the density less its mean. */
// clang-format off
PENNA_POINTWISE(gravity, PENNA_C128, 1, 3,
    const double *k = point->k;
    const double squared = k[0] * k[0] + k[1] * k[1] + k[2] * k[2];

    for (int axis = 0; axis < 3 && squared > 0; axis++) {
        const double factor = fabs(k[axis]) < 3.14159 ? k[axis] / squared : 0; /* 0 at the Nyquist mode */

        out[axis].re = -factor * in[0].im;
        out[axis].im = factor * in[0].re;
    }
)
// clang-format on

ANYWHERE void add_to(double *sum, double term)
{
#ifdef __CUDA_ARCH__
    atomicAdd(sum, term);
#else
    *sum += term;
#endif
}

struct Solver {
    const Machine &machine;
    double k; // of the wave
    penna_layout_info mesh = {sizeof mesh};
    penna_domain *domain = nullptr;
    penna_plan *halo = nullptr;
    penna_plan *poisson = nullptr;
    double *density = nullptr;
    double *force[3] = {};

    int64_t count = 0;
    int64_t capacity = 0;
    double *x = nullptr; // three numbers for each particle
    double *p = nullptr; // likewise: a^2 dx/dt
    double *q = nullptr; // its z before the wave grew

    Solver(const Machine &machine, int64_t n) : machine(machine), k(2 * pi / double(n))
    {
        const penna_grid_options grid_options = {sizeof grid_options, {n, n, n}};
        const penna_layout_options haloed = {sizeof haloed, {}, 0, {}, {1, 1, 1}};
        const penna_halo_options wrapped = {sizeof wrapped, nullptr, 3, 0, {1, 1, 1}};
        const penna_domain_options box = {sizeof box, {}, {}, {1, 1, 1}};
        penna_pointwise operation = gravity();
        penna_grid *grid = nullptr;
        penna_layout *pencils = nullptr;

        std::fill_n(operation.lengths, 3, double(n));
        check(penna_grid_create(machine.context, &grid_options, &grid));
        check(penna_layout_pencil(grid, PENNA_X, &haloed, &pencils));
        check(penna_layout_query(pencils, PENNA_THIS_RANK, &mesh));
        check(penna_domain_create(pencils, PENNA_F64, &box, &domain));
        check(penna_plan_halo(pencils, PENNA_F64, &wrapped, &halo));
        check(penna_plan_convolution(pencils, PENNA_F64, &operation, nullptr, &poisson));
        for (double **field : {&density, &force[0], &force[1], &force[2]})
            *field = machine.allocate<double>(mesh.count);
    }

    ANYWHERE double exact_z(double start, double a) const { return start - a * sin(k * start) / k; }

    /** Collective. Moves the particles to arrays with room for so many. */
    void reserve(int64_t room)
    {
        for (const auto &[array, numbers] : {std::pair(&x, 3), std::pair(&p, 3), std::pair(&q, 1)}) {
            auto *larger = machine.allocate<double>(room * numbers);

            machine.copy(larger, *array, size_t(count * numbers) * sizeof(double));
            check(penna_free(machine.context, std::exchange(*array, larger)));
        }
        capacity = room;
    }

    /** One particle from the middle of each cell. */
    void start(double a)
    {
        reserve(mesh.extent[0] * mesh.extent[1] * mesh.extent[2]);
        count = capacity;
        machine.loop(count, [=, *this] ANYWHERE(int64_t i) {
            const int64_t plane = mesh.start[2] + i / mesh.extent[0] / mesh.extent[1];

            q[i] = double(plane) + 0.5;
            x[3 * i] = double(mesh.start[0] + i % mesh.extent[0]) + 0.5;
            x[3 * i + 1] = double(mesh.start[1] + i / mesh.extent[0] % mesh.extent[1]) + 0.5;
            x[3 * i + 2] = exact_z(q[i], a);
            p[3 * i] = p[3 * i + 1] = 0;
            p[3 * i + 2] = sqrt(a) * (x[3 * i + 2] - q[i]);
        });
    }

    /** The wave piles particles up on some ranks. If one lacks room nothing moves, and all try again. */
    void migrate()
    {
        for (penna_status status = PENNA_NO_MEMORY; status != PENNA_OK;) {
            void *const arrays[] = {x, p, q};
            const int64_t bytes[] = {3 * sizeof(double), 3 * sizeof(double), sizeof(double)};
            penna_particles particles = {sizeof particles, count, capacity, 0, 3, arrays, bytes};

            status = penna_migrate(domain, &particles, machine.stream);
            count = particles.count;
            if (particles.most_needed > 0)
                reserve(particles.most_needed + particles.most_needed / 4);
            else
                check(status);
        }
    }

    /** The weight that particle @p i gives one of the eight nodes around it. Sets that node's element. */
    ANYWHERE double weight(int64_t i, int corner, int64_t *element) const
    {
        double product = 1;

        *element = mesh.first;
        for (int axis = 0; axis < 3; axis++) {
            const double cell = floor(x[3 * i + axis]);
            const int above = corner >> axis & 1;

            product *= above != 0 ? x[3 * i + axis] - cell : 1 - (x[3 * i + axis] - cell);
            *element += (int64_t(cell) + above - mesh.start[axis]) * mesh.stride[axis];
        }
        return product;
    }

    void find_force()
    {
        void *const mass[] = {density};
        void *const forces[] = {force[0], force[1], force[2]};

        migrate();
        machine.loop(mesh.count, [*this] ANYWHERE(int64_t i) { density[i] = 0; });
        machine.loop(count, [*this] ANYWHERE(int64_t i) {
            for (int corner = 0; corner < 8; corner++) {
                int64_t at = 0;
                const double share = weight(i, corner, &at);

                add_to(&density[at], share);
            }
        });
        check(penna_halo_accumulate(halo, 1, mass, machine.stream));
        check(penna_convolve(poisson, mass, forces, nullptr, machine.stream));
        check(penna_halo(halo, 3, forces, machine.stream));
    }

    void kick(double from, double to) const
    {
        machine.loop(count, [=, *this] ANYWHERE(int64_t i) {
            for (int corner = 0; corner < 8; corner++) {
                int64_t at = 0;
                const double share = 3 * (sqrt(to) - sqrt(from)) * weight(i, corner, &at);

                for (int axis = 0; axis < 3; axis++)
                    p[3 * i + axis] += share * force[axis][at];
            }
        });
    }

    void drift(double from, double to) const
    {
        machine.loop(3 * count,
                     [=, *this] ANYWHERE(int64_t i) { x[i] += 2 * (1 / sqrt(from) - 1 / sqrt(to)) * p[i]; });
    }

    /** The root mean square distance of the particles from the exact solution, over that of their
     * displacement. */
    double error(double a) const
    {
        std::vector<double> positions(3 * count);
        std::vector<double> starts(count);
        double sums[2] = {};

        machine.copy(positions.data(), x, positions.size() * sizeof(double));
        machine.copy(starts.data(), q, starts.size() * sizeof(double));
        for (int64_t i = 0; i < count; i++) {
            sums[0] += std::pow(std::remainder(positions[3 * i + 2] - exact_z(starts[i], a), 2 * pi / k), 2);
            sums[1] += std::pow(exact_z(starts[i], a) - starts[i], 2);
        }
        MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        return std::sqrt(sums[0] / sums[1]);
    }
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const Options options(argc, argv,
                          {{"--n", "64"}, {"--steps", "40"}, {"--until", "0.5"}, {"--memory", "auto"}});
    const auto n = int64_t(options.number("--n", 16, 1 << 14, true));
    const auto steps = int64_t(options.number("--steps", 10, 1e6, true));
    const double first = 0.05;
    const double last = options.number("--until", 0.1, 1);
    const Machine machine(options.choice("--memory", {"auto", "host", "cuda"}));
    Solver solver(machine, n);
    const auto scale_factor = [&](double step) {
        return first * std::pow(last / first, step / double(steps));
    };

    solver.start(first);
    solver.find_force();
    for (int64_t step = 0; step < steps; step++) {
        solver.kick(scale_factor(double(step)), scale_factor(double(step) + 0.5));
        solver.drift(scale_factor(double(step)), scale_factor(double(step) + 1));
        solver.find_force();
        solver.kick(scale_factor(double(step) + 0.5), scale_factor(double(step) + 1));
    }
    check(penna_context_synchronize(machine.context, machine.stream));

    const double error = solver.error(last);
    const bool right = error < 1.5 / double(n);
    if (is_first_rank())
        std::printf("%lld^3 particles on the %s, %lld steps to a = %g\n"
                    "the error is %.6f of the displacement, %s\n",
                    static_cast<long long>(n), machine.gpu ? "GPU" : "CPU", static_cast<long long>(steps),
                    last, error, right ? "as it should be" : "which is WRONG");
    check(penna_context_destroy(machine.context));
    MPI_Finalize();
    return right ? 0 : 1;
}
