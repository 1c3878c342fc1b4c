#include "tests/support/spectra.h"

#include <cmath>
#include <cstring>

namespace
{

/** What cell @p j of @p n adds to cell @p k, as FFTW's manual defines each kind. */
Complex weight(int kind, bool backward, int64_t n, int64_t j, int64_t k)
{
    const long double pi = std::acos(-1.0L);
    const bool sine = kind >= PENNA_FFT_SINE_1;
    int type = 1 + (kind - PENNA_FFT_COSINE_1) % 4;

    if (kind == PENNA_FFT_FOURIER)
        return std::polar(1.0L, (backward ? 2 : -2) * pi * static_cast<long double>(j * k % n) / n);
    type = backward && (type == 2 || type == 3) ? 5 - type : type;
    const long double from = j + (type % 2 == 0 ? 0.5L : sine);
    const long double to = k + (type > 2 ? 0.5L : sine);
    const long double period = type == 1 ? n + (sine ? 1 : -1) : n;
    const long double angle = pi * from * to / period;

    return (from == 0 || from == period ? 1 : 2) * (sine ? std::sin(angle) : std::cos(angle));
}

/** By parts, since the product of complex numbers is a call that looks for infinities. */
Complex dot(const Complex *line, int64_t stride, const Complex *terms, int64_t count)
{
    long double real = 0;
    long double imaginary = 0;

    for (int64_t j = 0; j < count; j++) {
        const Complex &cell = line[j * stride];

        real += cell.real() * terms[j].real() - cell.imag() * terms[j].imag();
        imaginary += cell.real() * terms[j].imag() + cell.imag() * terms[j].real();
    }
    return {real, imaginary};
}

} // namespace

Global random_global(Index dims, bool real, uint64_t seed)
{
    Global made{dims, std::vector<Complex>(cells_in(dims.data()))};
    Dice dice(seed);

    for (Complex &cell : made.cells) {
        const float first = float(dice.real());

        cell = {first, real ? 0 : float(dice.real())};
    }
    return made;
}

Global summed(Global input, const penna_fft_options &options, Index n, bool backward)
{
    for (int axis = 0; axis < 3; axis++) {
        const int kind = options.kind[axis];
        const int64_t m = options.modes[axis] != 0 ? options.modes[axis] : n[axis];
        const int64_t stride = Index{1, input.dims[0], input.dims[0] * input.dims[1]}[axis];
        const auto [count, length] = backward ? std::pair(m, n[axis]) : std::pair(n[axis], m);
        const auto place = [&](int64_t mode) {
            return kind == PENNA_FFT_FOURIER && mode > m / 2 ? mode - m + n[axis] : mode;
        };
        Global output{input.dims, std::vector<Complex>(input.cells.size() / count * length)};
        std::vector<Complex> terms;

        if (kind == PENNA_FFT_NONE || kind == PENNA_FFT_WHOLE)
            continue;
        output.dims[axis] = length;
        for (int64_t k = 0; k < length; k++)
            for (int64_t j = 0; j < count; j++)
                terms.push_back(
                    weight(kind, backward, n[axis], backward ? place(j) : j, backward ? k : place(k)));
        for (int64_t cell = 0; cell < int64_t(output.cells.size()); cell++)
            output.cells[cell] = dot(&input.cells[cell % stride + cell / stride / length * count * stride],
                                     stride, &terms[cell / stride % length * count], count);
        input = output;
    }
    return input;
}

Bytes Side::encode(const Global &global, long double scale) const
{
    Bytes made(bytes(), poison);

    for_each_cell(info, [&](Index cell, size_t at) {
        const Complex value = scale * global.cells[global.at(cell)];
        const std::complex<float> narrow(value);
        const std::complex<double> wide(value);

        std::memcpy(&made[at * element()], single ? static_cast<const void *>(&narrow) : &wide, element());
    });
    return made;
}

Complex Side::decode(const Bytes &array, size_t at) const
{
    std::complex<float> narrow;
    std::complex<double> wide;

    std::memcpy(single ? static_cast<void *>(&narrow) : &wide, &array[at * element()], element());
    return single ? Complex(narrow) : Complex(wide);
}

void Side::expect(Bytes found, const Global &global, long double scale, bool alone) const
{
    long double mean_square = 0;
    int wrong = 0;

    for (const Complex &cell : global.cells)
        mean_square += std::norm(scale * cell) / static_cast<long double>(global.cells.size());
    for_each_cell(info, [&](Index cell, size_t at) {
        const Complex error = decode(found, at) - scale * global.cells[global.at(cell)];

        std::memset(&found[at * element()], poison, element());
        wrong += std::abs(error) <= (single ? 8e-6L : 2e-14L) * std::sqrt(mean_square) ? 0 : 1;
    });
    EXPECT_EQ(wrong, 0);
    if (alone) {
        EXPECT_TRUE(same_bytes(found, Bytes(found.size(), poison))) << "halos or padding were written";
    }
}
