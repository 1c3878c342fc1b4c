/* A Lennard-Jones fluid in a periodic box, by velocity Verlet, with the force shifted to end at the cut-off.
 *
 * Every few steps the atoms migrate, and the ghosts and neighbour lists are made again. Each step starts the
 * scatter of positions, adds the forces between the rank's own atoms, waits for the ghosts, and adds their
 * forces. On a GPU all of that is one kernel. It prints the time, the energy of an atom, and a sum over all
 * positions that tells trajectories apart. */
#include "solver.h"

#include <algorithm>
#include <array>

#ifdef __CUDACC__
#include <penna_device.cuh>
#endif

constexpr double cutoff = 2.5;
constexpr double skin = 0.5; // is more than two atoms close in on each other between searches
constexpr double dt = 0.004;
constexpr int64_t steps_between_searches = 10;

/** Atom i's own neighbours are `atoms[starts[2i]]` on, and its ghost neighbours `atoms[starts[2i + 1]]` on.
 */
struct Neighbours {
    std::vector<int64_t> starts;
    std::vector<int64_t> atoms;

    /** Looks in the 27 bins around each of the first @p owned positions. */
    Neighbours(const std::vector<double> &x, int64_t owned)
    {
        using Bin = std::array<double, 3>;
        const double reach = cutoff + skin;
        const auto bin_of = [&](int64_t i) {
            return Bin{std::floor(x[3 * i] / reach), std::floor(x[3 * i + 1] / reach),
                       std::floor(x[3 * i + 2] / reach)};
        };
        std::map<Bin, std::vector<int64_t>> bins;

        for (int64_t i = 0; i < int64_t(x.size()) / 3; i++)
            bins[bin_of(i)].push_back(i);
        for (int64_t i = 0; i < owned; i++) {
            const Bin own = bin_of(i);

            starts.push_back(int64_t(atoms.size()));
            for (int near = 0; near < 27; near++) {
                const std::array<int, 3> step = {near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1};

                for (const int64_t j : bins[{own[0] + step[0], own[1] + step[1], own[2] + step[2]}])
                    if (j != i && std::hypot(x[3 * i] - x[3 * j], x[3 * i + 1] - x[3 * j + 1],
                                             x[3 * i + 2] - x[3 * j + 2]) < reach)
                        atoms.push_back(j);
            }
            starts.push_back(std::partition(atoms.begin() + starts.back(), atoms.end(),
                                            [=](int64_t j) { return j < owned; }) -
                             atoms.begin());
        }
        starts.push_back(int64_t(atoms.size()));
    }
};

struct Solver {
    const Machine &machine;
    double length;
    penna_layout_info lattice = {sizeof lattice};
    penna_domain *domain = nullptr;
    penna_plan *scatter = nullptr;

    int64_t count = 0;
    int64_t capacity = 1;
    double *x = nullptr; // three numbers for each atom, and then for each ghost
    double *v = nullptr;
    double *f = nullptr; // four: the force, and the potential energy
    int64_t *starts = nullptr;
    int64_t *neighbours = nullptr;

    /** n^3 atoms at a density of 0.8. */
    Solver(const Machine &machine, int64_t n) : machine(machine), length(double(n) / std::cbrt(0.8))
    {
        const penna_grid_options grid_options = {sizeof grid_options, {n, n, n}};
        const penna_domain_options box = {sizeof box, {}, {length, length, length}, {1, 1, 1}};
        const penna_scatter_options vectors = {sizeof vectors, nullptr, 1, 3};
        penna_grid *grid = nullptr;
        penna_layout *pencils = nullptr;

        check(penna_grid_create(machine.context, &grid_options, &grid));
        check(penna_layout_pencil(grid, PENNA_X, nullptr, &pencils));
        check(penna_layout_query(pencils, PENNA_THIS_RANK, &lattice));
        check(penna_domain_create(pencils, PENNA_F64, &box, &domain));
        check(penna_plan_scatter(machine.context, PENNA_F64, &vectors, &scatter));
        count = lattice.count;
        for (const int64_t extent : lattice.extent)
            capacity *= extent + 8; // as a liquid cannot be much denser anywhere, this holds the ghosts too
        x = machine.allocate<double>(3 * capacity);
        v = machine.allocate<double>(3 * capacity);
        f = machine.allocate<double>(4 * capacity);
    }

    /** A cubic lattice, with velocities that follow from each atom's place in it. */
    void start() const
    {
        machine.loop(count, [*this] ANYWHERE(int64_t i) {
            const int64_t cell[] = {i % lattice.extent[0],
                                    lattice.start[1] + i / lattice.extent[0] % lattice.extent[1],
                                    lattice.start[2] + i / lattice.extent[0] / lattice.extent[1]};
            const int64_t number = cell[0] + lattice.dims[0] * (cell[1] + lattice.dims[1] * cell[2]);

            for (int axis = 0; axis < 3; axis++) {
                x[3 * i + axis] = (double(cell[axis]) + 0.5) * length / double(lattice.dims[axis]);
                v[3 * i + axis] = 1.5 * sin(double((3 * number + axis) * (3 * number + axis) % 100003));
            }
        });
    }

    std::vector<double> fetch(const double *array, int64_t numbers) const
    {
        std::vector<double> host(numbers);

        machine.copy(host.data(), array, host.size() * sizeof(double));
        return host;
    }

    void search()
    {
        void *const arrays[] = {x, v};
        const int64_t bytes[] = {3 * sizeof(double), 3 * sizeof(double)};
        penna_particles atoms = {sizeof atoms, count, capacity, 0, 2, arrays, bytes};
        penna_list list = {sizeof list};
        int64_t ghosts = 0;

        check(penna_migrate(domain, &atoms, machine.stream));
        count = atoms.count;
        check(penna_list_ghosts(domain, &atoms, cutoff + skin, &list, machine.stream));
        check(penna_scatter_set_lists(scatter, count, 1, &list, &ghosts));
        check(penna_scatter(scatter, 1, arrays, machine.stream));

        const Neighbours found(fetch(x, 3 * (count + ghosts)), count);
        check(penna_free(machine.context, starts));
        check(penna_free(machine.context, neighbours));
        starts = machine.upload(found.starts);
        neighbours = machine.upload(found.atoms);
    }

    /** Sets atom @p i's force to that of its own neighbours, or adds that of its @p ghost ones. */
    ANYWHERE void add_forces(int64_t i, int ghost) const
    {
        const double at_cutoff = 1 / (cutoff * cutoff * cutoff * cutoff * cutoff * cutoff);
        const double last_force = 24 * at_cutoff * (2 * at_cutoff - 1) / cutoff;

        if (ghost == 0)
            f[4 * i] = f[4 * i + 1] = f[4 * i + 2] = f[4 * i + 3] = 0;
        for (int64_t at = starts[2 * i + ghost]; at < starts[2 * i + ghost + 1]; at++) {
            const double *other = &x[3 * neighbours[at]];
            const double apart[] = {x[3 * i] - other[0], x[3 * i + 1] - other[1], x[3 * i + 2] - other[2]};
            const double squared = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
            const double sixth = 1 / (squared * squared * squared);
            const double r = sqrt(squared);

            if (r >= cutoff)
                continue;
            for (int axis = 0; axis < 3; axis++)
                f[4 * i + axis] += (24 * sixth * (2 * sixth - 1) / r - last_force) * apart[axis] / r;
            f[4 * i + 3] +=
                (4 * (sixth * (sixth - 1) - at_cutoff * (at_cutoff - 1)) + last_force * (r - cutoff)) / 2;
        }
    }

    void find_forces() const;

    /** Half a step of the velocities, and then a @p drift of the positions for so long. */
    void kick(double drift) const
    {
        machine.loop(3 * count, [=, *this] ANYWHERE(int64_t i) {
            v[i] += dt / 2 * f[i + i / 3];
            x[i] += drift * v[i];
        });
    }

    /** Collective. */
    void print(double t) const
    {
        const std::vector<double> positions = fetch(x, 3 * count);
        const std::vector<double> velocities = fetch(v, 3 * count);
        const std::vector<double> forces = fetch(f, 4 * count);
        const double atoms = std::pow(double(lattice.dims[0]), 3);
        double sums[2] = {};

        for (int64_t i = 0; i < 3 * count; i++) {
            sums[0] += velocities[i] * velocities[i] / 2 + (i < count ? forces[4 * i + 3] : 0);
            sums[1] += velocities[i] * std::sin(2 * pi * positions[i] / length);
        }
        MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        if (is_first_rank())
            std::printf("%g %.12f %.12f\n", t, sums[0] / atoms, sums[1]);
    }
};

#ifdef __CUDACC__
__global__ void force_kernel(const __grid_constant__ penna::Exchange exchange, const Solver solver)
{
    const penna::Started scatter = exchange.start();

    if (!scatter)
        return;
    for (int64_t i = scatter.thread(); i < solver.count; i += scatter.threads())
        solver.add_forces(i, 0);
    if (!scatter.wait())
        return;
    for (int64_t i = scatter.thread(); i < solver.count; i += scatter.threads())
        solver.add_forces(i, 1);
}
#endif

void Solver::find_forces() const
{
    void *const positions[] = {x};

#ifdef __CUDACC__
    if (machine.gpu) {
        const penna::Launch launch = {cudaStream_t(machine.stream), 256, count / 256 + 1};

        return check(launch.scatter(scatter, 1, positions, force_kernel, *this));
    }
#endif
    check(penna_scatter_start(scatter, 1, positions, nullptr));
    for (int64_t i = 0; i < count; i++)
        add_forces(i, 0);
    check(penna_scatter_finish(scatter, nullptr));
    for (int64_t i = 0; i < count; i++)
        add_forces(i, 1);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const Options options(argc, argv, {{"--n", "16"}, {"--steps", "200"}, {"--memory", "auto"}});
    const auto n = int64_t(options.number("--n", 2, 1 << 10, true));
    const auto steps = int64_t(options.number("--steps", 0, 1e9, true));
    const Machine machine(options.choice("--memory", {"auto", "host", "cuda"}));
    Solver solver(machine, n);

    solver.start();
    for (int64_t step = 0; step <= steps; step++) {
        if (step > 0)
            solver.kick(dt);
        if (step % steps_between_searches == 0)
            solver.search();
        solver.find_forces();
        if (step > 0)
            solver.kick(0);
        if (step % 50 == 0 || step == steps)
            solver.print(double(step) * dt);
    }
    check(penna_context_synchronize(machine.context, machine.stream));
    check(penna_context_destroy(machine.context));
    MPI_Finalize();
}
