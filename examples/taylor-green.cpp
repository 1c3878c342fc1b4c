/* The Taylor-Green vortex: incompressible Navier-Stokes in a periodic box of side 2 pi, at Re = 1600.
 *
 *     du/dt = P(u x curl u) - k^2 u / Re
 *
 * The velocity is kept as Fourier modes. The product is taken on the grid and dealiased by the 2/3 rule,
 * P removes the part along k (that is the pressure), and time goes by classical Runge-Kutta.
 * It prints rows of t, kinetic energy and dissipation. --save writes the velocity at the end, and --load goes
 * on from such a file, on any number of ranks. */
#include "solver.h"

#include <algorithm>
#include <utility>
#include <vector>

constexpr double viscosity = 1.0 / 1600;
constexpr const char *components[] = {"u", "v", "w"};

struct alignas(16) Complex {
    double re, im;

    ANYWHERE Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
    ANYWHERE Complex operator-(Complex z) const { return {re - z.re, im - z.im}; }
    ANYWHERE Complex operator*(double x) const { return {re * x, im * x}; }
    ANYWHERE Complex times_i() const { return {-im, re}; }
    ANYWHERE double norm() const { return re * re + im * im; }
};

/** The three components of a field. */
template <typename T>
struct Vector {
    T *of[3];
};

/** This rank's modes, which lie x fastest like the grid that they came from. */
struct Modes {
    int64_t nx, ny, count;
    const int64_t *wavenumbers[3];
    double cutoff;

    /** Sets the wave vector of mode @p i, and says whether the 2/3 rule keeps it. */
    ANYWHERE bool wave(int64_t i, double k[3]) const
    {
        const int64_t row = i / nx;
        const int64_t plane = row / ny;

        k[0] = double(wavenumbers[0][i % nx]);
        k[1] = double(wavenumbers[1][row % ny]);
        k[2] = double(wavenumbers[2][plane]);
        return fabs(k[0]) < cutoff && fabs(k[1]) < cutoff && fabs(k[2]) < cutoff;
    }
};

struct Solver {
    static constexpr int64_t partial_sums = 16384;
    const Machine &machine;
    penna_layout *physical = nullptr;
    penna_plan *fft = nullptr;
    penna_layout_info grid = {};
    Modes modes = {};
    double scale;                            // 1 / n^3, which the forward FFT leaves to us
    Vector<Complex> u, trial, next, product; // the state, a Runge-Kutta stage, their sum, and u x curl u
    Vector<double> velocity, vorticity;      // on the grid
    double *sums;

    template <typename T>
    Vector<T> allocate(int64_t count) const
    {
        return {{machine.allocate<T>(count), machine.allocate<T>(count), machine.allocate<T>(count)}};
    }

    Solver(const Machine &machine, int64_t n) : machine(machine), scale(1 / std::pow(double(n), 3))
    {
        const penna_grid_options grid_options = {sizeof grid_options, {n, n, n}};
        penna_fft_options fft_options = {sizeof fft_options, nullptr, 3}; // three fields in a call
        penna_grid *pencils = nullptr;
        const penna_layout *spectral = nullptr;
        penna_layout_info spectrum = {sizeof spectrum};

        // The CPU's plan keeps only the modes below n/3. cuFFT computes them all anyway, so a GPU masks the
        // rest.
        std::fill_n(fft_options.modes, 3, machine.gpu ? n : (n - 1) / 3 * 2 + 1);
        grid.size = sizeof grid;
        check(penna_grid_create(machine.context, &grid_options, &pencils));
        check(penna_layout_pencil(pencils, PENNA_X, nullptr, &physical));
        check(penna_layout_query(physical, PENNA_THIS_RANK, &grid));
        check(penna_plan_fft(physical, PENNA_F64, &fft_options, &fft));
        check(penna_fft_layout(fft, &spectral));
        check(penna_layout_query(spectral, PENNA_THIS_RANK, &spectrum));

        modes = {spectrum.extent[0], spectrum.extent[1], spectrum.count, {}, double(n) / 3};
        for (int axis = 0; axis < 3; axis++) {
            std::vector<int64_t> k(spectrum.extent[axis]);
            auto *copy = machine.allocate<int64_t>(spectrum.extent[axis]);

            check(penna_fft_wavenumbers(fft, axis, k.data()));
            machine.copy(copy, k.data(), k.size() * sizeof(int64_t));
            modes.wavenumbers[axis] = copy;
        }
        for (auto *field : {&u, &trial, &next, &product})
            *field = allocate<Complex>(modes.count);
        for (auto *field : {&velocity, &vorticity})
            *field = allocate<double>(grid.count);
        sums = machine.allocate<double>(2 * partial_sums);
    }

    template <typename From, typename To>
    void transform(decltype(penna_fft_forward) direction, Vector<From> from, Vector<To> to) const
    {
        void *const in[] = {from.of[0], from.of[1], from.of[2]};
        void *const out[] = {to.of[0], to.of[1], to.of[2]};

        check(direction(fft, 3, in, out, machine.stream));
    }

    void start() const
    {
        const double h = 2 * pi / double(grid.dims[0]);

        machine.loop(grid.count, [=, *this] ANYWHERE(int64_t i) {
            const int64_t row = i / grid.extent[0];
            const int64_t plane = row / grid.extent[1];
            const double x = h * double(grid.start[0] + i % grid.extent[0]);
            const double y = h * double(grid.start[1] + row % grid.extent[1]);
            const double z = h * double(grid.start[2] + plane);

            velocity.of[0][i] = scale * sin(x) * cos(y) * cos(z);
            velocity.of[1][i] = -scale * cos(x) * sin(y) * cos(z);
            velocity.of[2][i] = 0;
        });
        transform(penna_fft_forward, velocity, u);
    }

    void load(penna_file *file) const
    {
        for (int c = 0; c < 3; c++)
            machine.check_file(penna_file_read(file, components[c], physical, PENNA_F64, velocity.of[c]));
        machine.loop(grid.count, [*this] ANYWHERE(int64_t i) {
            for (double *component : velocity.of)
                component[i] *= scale;
        });
        transform(penna_fft_forward, velocity, u);
    }

    void save(const std::string &path, double t) const
    {
        const double h = 2 * pi / double(grid.dims[0]);
        const penna_file_options options = {sizeof options, 0, 0, 0, 0, {}, {h, h, h}};
        penna_file *file = nullptr;

        transform(penna_fft_backward, u, velocity);
        machine.check_file(penna_file_create(machine.context, path.c_str(), &options, &file));
        for (int c = 0; c < 3; c++)
            machine.check_file(penna_file_write(file, components[c], physical, PENNA_F64, velocity.of[c]));
        machine.check_file(penna_file_write_attribute(file, "time", PENNA_F64, &t));
        machine.check_file(penna_file_close(file));
    }

    /** Sets `product` to the modes of v x curl v, times n^3. On the way it holds those of the curl. */
    void multiply(Vector<Complex> v) const
    {
        machine.loop(modes.count, [=, *this] ANYWHERE(int64_t i) {
            double k[3];

            modes.wave(i, k);
            for (int c = 0; c < 3; c++)
                product.of[c][i] =
                    (v.of[(c + 2) % 3][i] * k[(c + 1) % 3] - v.of[(c + 1) % 3][i] * k[(c + 2) % 3]).times_i();
        });
        transform(penna_fft_backward, v, velocity);
        transform(penna_fft_backward, product, vorticity);
        machine.loop(grid.count, [*this] ANYWHERE(int64_t i) {
            const double a[] = {velocity.of[0][i], velocity.of[1][i], velocity.of[2][i]};

            for (int c = 0; c < 3; c++)
                velocity.of[c][i] = a[(c + 1) % 3] * vorticity.of[(c + 2) % 3][i] -
                                    a[(c + 2) % 3] * vorticity.of[(c + 1) % 3][i];
        });
        transform(penna_fft_forward, velocity, product);
    }

    void step(double dt)
    {
        for (int stage = 0; stage < 4; stage++) {
            const Vector<Complex> v = stage == 0 ? u : trial;
            const Vector<Complex> sum = stage == 0 ? u : next;
            const double weight = stage == 0 || stage == 3 ? dt / 6 : dt / 3;
            const double ahead = stage < 2 ? dt / 2 : dt;

            multiply(v);
            machine.loop(modes.count, [=, *this] ANYWHERE(int64_t i) {
                double k[3];
                const double kept = modes.wave(i, k) ? scale : 0;
                const double k2 = k[0] * k[0] + k[1] * k[1] + k[2] * k[2];
                const Vector<Complex> &f = product;
                const Complex along =
                    (f.of[0][i] * k[0] + f.of[1][i] * k[1] + f.of[2][i] * k[2]) * (1 / fmax(k2, 1.0));

                for (int c = 0; c < 3; c++) {
                    const Complex slope = (f.of[c][i] - along * k[c]) * kept - v.of[c][i] * (viscosity * k2);

                    next.of[c][i] = sum.of[c][i] + slope * weight;
                    trial.of[c][i] = u.of[c][i] + slope * ahead;
                }
            });
        }
        std::swap(u, next);
    }

    /** Prints a row, and returns the energy. A mode with kx > 0 also stands for its mirror image. */
    double report(double t) const
    {
        std::vector<double> partial(2 * partial_sums);
        double totals[2] = {0, 0};

        machine.loop(partial_sums, [*this] ANYWHERE(int64_t first) {
            double energy = 0;
            double dissipation = 0;
            double k[3];

            for (int64_t i = first; i < modes.count; i += partial_sums) {
                modes.wave(i, k);
                const double e =
                    (k[0] > 0 ? 1 : 0.5) * (u.of[0][i].norm() + u.of[1][i].norm() + u.of[2][i].norm());
                energy += e;
                dissipation += 2 * viscosity * (k[0] * k[0] + k[1] * k[1] + k[2] * k[2]) * e;
            }
            sums[2 * first] = energy;
            sums[2 * first + 1] = dissipation;
        });
        check(penna_context_synchronize(machine.context, machine.stream));
        machine.copy(partial.data(), sums, partial.size() * sizeof(double));
        for (size_t i = 0; i < partial.size(); i++)
            totals[i % 2] += partial[i];
        MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        if (is_first_rank()) {
            std::printf("%.10g %.12f %.12f\n", t, totals[0], totals[1]);
            std::fflush(stdout);
        }
        return totals[0];
    }
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const Options options(argc, argv,
                          {{"--n", "64"},
                           {"--dt", "0.01"},
                           {"--until", "10"},
                           {"--every", "5"},
                           {"--memory", "auto"},
                           {"--load", ""},
                           {"--save", ""}});
    auto n = int64_t(options.number("--n", 4, 1 << 16, true));
    const auto every = int64_t(options.number("--every", 1, 1e9, true));
    const double dt = options.number("--dt", 1e-9, 1e3);
    const double until = options.number("--until", 0, 1e6);
    const Machine machine(options.choice("--memory", {"auto", "host", "cuda"}));
    const std::string &saved = options.text("--save");
    penna_file *file = nullptr;
    double start = 0;

    if (!saved.empty()) { // better to hear now than at the end that it cannot be written
        machine.check_file(penna_file_create(machine.context, saved.c_str(), nullptr, &file));
        check(penna_file_discard(std::exchange(file, nullptr)));
    }
    if (!options.text("--load").empty()) {
        penna_dataset_info stored = {sizeof stored};

        machine.check_file(penna_file_open(machine.context, options.text("--load").c_str(), nullptr, &file));
        machine.check_file(penna_file_inspect(file, components[0], &stored));
        machine.check_file(penna_file_read_attribute(file, "time", PENNA_F64, &start));
        n = stored.dims[0];
        if (n < 4 || !(start >= 0 && start <= 1e6))
            quit(1, "the file needs 4 cells at least along each axis, and a time from 0 to 1e6");
    }

    const auto steps = int64_t(std::fmax(0, std::ceil((until - start) / dt - 1e-9)));
    Solver solver(machine, n);
    if (is_first_rank())
        std::printf("# Taylor-Green vortex, Re 1600, %lld^3, on the %s\n# t energy dissipation\n",
                    static_cast<long long>(n), machine.gpu ? "GPU" : "CPU");
    if (file != nullptr)
        solver.load(file);
    else
        solver.start();
    check(penna_file_close(file));
    solver.report(start);
    const double began = MPI_Wtime();
    for (int64_t step = 1; step <= steps; step++) {
        const double t = step == steps ? until : start + double(step) * dt;

        solver.step(t - start - double(step - 1) * dt);
        if ((step % every == 0 || step == steps) && !(solver.report(t) < 1))
            quit(1, "the solution has blown up: take a smaller --dt");
    }
    if (is_first_rank() && steps > 0)
        std::printf("# %.3g ms a step\n", 1e3 * (MPI_Wtime() - began) / double(steps));
    if (!saved.empty())
        solver.save(saved, steps > 0 ? until : start);
    check(penna_context_destroy(machine.context));
    return MPI_Finalize();
}
