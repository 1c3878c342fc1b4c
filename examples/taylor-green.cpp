/* The Taylor-Green vortex: incompressible Navier-Stokes in a periodic box of side 2 pi, at Re = 1600.
 *
 *     du/dt = P(u x curl u) - k^2 u / Re
 *
 * The velocity is kept as Fourier modes. The product is taken on the grid and dealiased by the 2/3 rule,
 * P removes the part along k (that is the pressure), and time goes by classical Runge-Kutta.
 * It prints rows of t, kinetic energy and dissipation. --save writes the velocity at the end, and --load goes
 * on from such a file, on any number of ranks. --series writes u as it goes, for ParaView to play, and with
 * --background does not wait for the disk. --unfused takes the product between plain FFTs, to compare. */
#include "solver.h"

#include <algorithm>
#include <utility>
#include <vector>

constexpr double viscosity = 1.0 / 1600;
constexpr const char *components[] = {"u", "v", "w"};

/* On the grid: u x curl u, from u and its curl. */
PENNA_POINTWISE(cross, PENNA_F64, 6, 3, // clang-format off
    for (int c = 0; c < 3; c++)
        out[c] = in[(c + 1) % 3] * in[3 + (c + 2) % 3] - in[(c + 2) % 3] * in[3 + (c + 1) % 3];
) // clang-format on

struct alignas(16) Complex {
    double re, im;

    ANYWHERE Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
    ANYWHERE Complex operator-(Complex z) const { return {re - z.re, im - z.im}; }
    ANYWHERE Complex operator*(double x) const { return {re * x, im * x}; }
    ANYWHERE Complex times_i() const { return {-im, re}; }
    ANYWHERE double norm() const { return re * re + im * im; }
};

/** The components of a field, or of two. */
template <typename T, int Count = 3>
struct Fields {
    T *of[Count];

    void *const *list() const { return reinterpret_cast<void *const *>(of); }
};

struct Solver {
    static constexpr int64_t partial_sums = 16384;
    const Machine &machine;
    penna_layout *physical = nullptr;
    penna_plan *fft = nullptr;
    penna_plan *product = nullptr; // unless it is unfused
    penna_layout_info grid = {sizeof grid};
    penna_layout_info modes = {sizeof modes}; // x is fastest, as on the grid
    const int64_t *wavenumbers[3];
    Fields<Complex> u, next, force; // the state, the sum of Runge-Kutta's stages, and u x curl u
    Fields<Complex, 6> stage;       // a stage's velocity, and its curl
    Fields<double, 6> values = {};  // those on the grid
    double *sums;

    Solver(const Machine &machine, int64_t n, bool unfused) : machine(machine)
    {
        const int64_t kept = (n - 1) / 3 * 2 + 1;
        const penna_grid_options grid_options = {sizeof grid_options, {n, n, n}};
        const penna_pointwise operation = cross();
        penna_fft_options options = {sizeof options, nullptr,           1, 0, {}, PENNA_SCALE_FORWARD,
                                     nullptr,        {kept, kept, kept}};
        penna_grid *pencils = nullptr;
        const penna_layout *spectral = nullptr;

        check(penna_grid_create(machine.context, &grid_options, &pencils));
        check(penna_layout_pencil(pencils, PENNA_X, nullptr, &physical));
        check(penna_layout_query(physical, PENNA_THIS_RANK, &grid));
        if (!unfused)
            check(penna_plan_product(physical, PENNA_F64, &operation, &options, &product));
        options.fields = 3;
        check(penna_plan_fft(physical, PENNA_F64, &options, &fft));
        check(penna_fft_layout(fft, &spectral));
        check(penna_layout_query(spectral, PENNA_THIS_RANK, &modes));

        for (int axis = 0; axis < 3; axis++) {
            std::vector<int64_t> k(modes.extent[axis]);

            check(penna_fft_wavenumbers(fft, axis, k.data()));
            wavenumbers[axis] = machine.upload(k);
        }
        for (int c = 0; c < 3; c++)
            for (Complex **field : {u.of + c, next.of + c, force.of + c, stage.of + c, stage.of + 3 + c})
                *field = machine.allocate<Complex>(modes.count);
        for (int c = 0; c < (unfused ? 6 : 3); c++)
            values.of[c] = machine.allocate<double>(grid.count);
        sums = machine.allocate<double>(2 * partial_sums);
    }

    /** Sets the wave vector of mode @p i, and returns its square. */
    ANYWHERE double wave(int64_t i, double k[3]) const
    {
        for (int axis = 0; axis < 3; i /= modes.extent[axis++])
            k[axis] = double(wavenumbers[axis][axis < 2 ? i % modes.extent[axis] : i]);
        return k[0] * k[0] + k[1] * k[1] + k[2] * k[2];
    }

    ANYWHERE void set_stage(int64_t i, const double k[3], const Complex v[3]) const
    {
        for (int c = 0; c < 3; c++) {
            stage.of[c][i] = v[c];
            stage.of[3 + c][i] =
                (v[(c + 2) % 3] * k[(c + 1) % 3] - v[(c + 1) % 3] * k[(c + 2) % 3]).times_i();
        }
    }

    /** Starts from the velocity in a @p file, or else from the vortex. */
    void start(penna_file *file) const
    {
        const double h = 2 * pi / double(grid.dims[0]);

        machine.loop(grid.count, [=, *this] ANYWHERE(int64_t i) {
            const int64_t row = i / grid.extent[0];
            const int64_t plane = row / grid.extent[1];
            const double x = h * double(grid.start[0] + i % grid.extent[0]);
            const double y = h * double(grid.start[1] + row % grid.extent[1]);
            const double z = h * double(grid.start[2] + plane);

            values.of[0][i] = sin(x) * cos(y) * cos(z);
            values.of[1][i] = -cos(x) * sin(y) * cos(z);
            values.of[2][i] = 0;
        });
        for (int c = 0; c < 3 && file != nullptr; c++)
            machine.check_file(penna_file_read(file, components[c], physical, PENNA_F64, values.of[c]));
        check(penna_fft_forward(fft, 3, values.list(), u.list(), machine.stream));
        machine.loop(modes.count, [*this] ANYWHERE(int64_t i) {
            const Complex v[] = {u.of[0][i], u.of[1][i], u.of[2][i]};
            double k[3];

            wave(i, k);
            set_stage(i, k, v);
        });
    }

    /** Writes the first @p count components, and leaves the file for the caller to close. */
    penna_file *write(const std::string &path, penna_file_options options, int count, double t) const
    {
        penna_file *file = nullptr;

        std::fill_n(options.spacing, 3, 2 * pi / double(grid.dims[0]));
        machine.check_file(penna_file_create(machine.context, path.c_str(), &options, &file));
        for (int c = 0; c < count; c++)
            machine.check_file(penna_file_write(file, components[c], physical, PENNA_F64, values.of[c]));
        machine.check_file(penna_file_write_attribute(file, "time", PENNA_F64, &t));
        return file;
    }

    void transform_back(int count) const
    {
        check(penna_fft_backward(fft, count, u.list(), values.list(), machine.stream));
        check(penna_context_synchronize(machine.context, machine.stream));
    }

    void multiply_unfused() const
    {
        for (const int first : {0, 3})
            check(penna_fft_backward(fft, 3, stage.list() + first, values.list() + first, machine.stream));
        machine.loop(grid.count, [*this] ANYWHERE(int64_t i) {
            const double a[] = {values.of[0][i], values.of[1][i], values.of[2][i]};
            const double b[] = {values.of[3][i], values.of[4][i], values.of[5][i]};

            for (int c = 0; c < 3; c++)
                values.of[c][i] = a[(c + 1) % 3] * b[(c + 2) % 3] - a[(c + 2) % 3] * b[(c + 1) % 3];
        });
        check(penna_fft_forward(fft, 3, values.list(), force.list(), machine.stream));
    }

    void step(double dt) const
    {
        for (int number = 0; number < 4; number++) {
            if (product != nullptr)
                check(penna_product(product, stage.list(), force.list(), nullptr, machine.stream));
            else
                multiply_unfused();
            machine.loop(modes.count, [=, *this] ANYWHERE(int64_t i) {
                double k[3];
                const double k2 = wave(i, k);
                const Complex f[] = {force.of[0][i], force.of[1][i], force.of[2][i]};
                const Complex along = (f[0] * k[0] + f[1] * k[1] + f[2] * k[2]) * (1 / fmax(k2, 1.0));
                Complex sum[3];
                Complex v[3];

                for (int c = 0; c < 3; c++) {
                    const Complex slope = f[c] - along * k[c] - stage.of[c][i] * (viscosity * k2);

                    sum[c] =
                        (number == 0 ? u.of[c] : next.of[c])[i] + slope * (number % 3 == 0 ? dt / 6 : dt / 3);
                    v[c] = number == 3 ? sum[c] : u.of[c][i] + slope * (number < 2 ? dt / 2 : dt);
                }
                for (int c = 0; c < 3; c++)
                    (number == 3 ? u.of[c] : next.of[c])[i] = sum[c];
                set_stage(i, k, v);
            });
        }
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
                const double k2 = wave(i, k);
                const double e =
                    (k[0] > 0 ? 1 : 0.5) * (u.of[0][i].norm() + u.of[1][i].norm() + u.of[2][i].norm());
                energy += e;
                dissipation += 2 * viscosity * k2 * e;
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

/** A file for u at each time that is reported. One that is written in the background stays open until the
 * next. */
struct Series {
    const std::string &path;
    bool background;
    penna_file *file = nullptr;
    double seconds = 0; // in the calls on files
    int count = 0;

    void add(const Solver &solver, double t)
    {
        penna_file_options options = {sizeof options};
        char ending[40];

        options.no_xdmf = 1;
        options.background = int(background);
        options.series = path.c_str();
        std::snprintf(ending, sizeof ending, "-%.10g.h5", t);
        solver.transform_back(1);
        close(solver);
        seconds -= MPI_Wtime();
        file = solver.write(path.substr(0, path.rfind(".xdmf")) + ending, options, 1, t);
        seconds += MPI_Wtime();
        count++;
        if (!background)
            close(solver);
    }

    void close(const Solver &solver)
    {
        seconds -= MPI_Wtime();
        solver.machine.check_file(penna_file_close(std::exchange(file, nullptr)));
        seconds += MPI_Wtime();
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
                           {"--unfused", Options::absent},
                           {"--load", ""},
                           {"--save", ""},
                           {"--series", ""},
                           {"--background", Options::absent}});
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
    const Solver solver(machine, n, options.has("--unfused"));
    if (is_first_rank())
        std::printf("# Taylor-Green vortex, Re 1600, %lld^3, on the %s\n# t energy dissipation\n",
                    static_cast<long long>(n), machine.gpu ? "GPU" : "CPU");
    solver.start(file);
    check(penna_file_close(file));
    solver.report(start);
    Series series = {options.text("--series"), options.has("--background")};
    const double began = MPI_Wtime();
    for (int64_t step = 1; step <= steps; step++) {
        const double t = step == steps ? until : start + double(step) * dt;

        solver.step(t - start - double(step - 1) * dt);
        if (step % every != 0 && step != steps)
            continue;
        if (!(solver.report(t) < 1)) {
            series.close(solver);
            quit(1, "the solution has blown up: take a smaller --dt");
        }
        if (!series.path.empty())
            series.add(solver, t);
    }
    series.close(solver);
    if (is_first_rank() && series.count > 0)
        std::printf("# held up for %.3g ms by each of %d files\n", 1e3 * series.seconds / series.count,
                    series.count);
    if (is_first_rank() && steps > 0)
        std::printf("# %.3g ms a step\n", 1e3 * (MPI_Wtime() - began) / double(steps));
    if (!saved.empty()) {
        solver.transform_back(3);
        machine.check_file(penna_file_close(
            solver.write(saved, {sizeof(penna_file_options)}, 3, steps > 0 ? until : start)));
    }
    check(penna_context_destroy(machine.context));
    return MPI_Finalize();
}
