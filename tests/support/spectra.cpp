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

/** The Fourier sum of @p n cells, as that of its interleaved parts, which long lines need. The @p roots are
 *  those of the whole line. */
std::vector<Complex> split_sum(const Complex *line, size_t n, // NOLINT(misc-no-recursion)
                               const std::vector<Complex> &roots)
{
    const size_t stride = roots.size() / n;
    std::vector<Complex> sums(n);
    size_t parts = 2;

    if (n == 1)
        return {*line};
    while (n % parts != 0)
        parts++;
    for (size_t part = 0; part < parts; part++) {
        const std::vector<Complex> partial = split_sum(line + part * stride, n / parts, roots);

        for (size_t k = 0; k < n; k++)
            sums[k] += dot(&partial[k % partial.size()], 1, &roots[part * k % n * stride], 1);
    }
    return sums;
}

/** Where each of the @p count cells or modes of a line lies among the transform's @p length. */
std::vector<int64_t> places_of(int64_t count, int64_t length, bool has_signs)
{
    std::vector<int64_t> places(count);

    for (int64_t i = 0; i < count; i++)
        places[i] = has_signs && i > count / 2 ? i - count + length : i;
    return places;
}

} // namespace

void for_each_index(Index dims, const std::function<void(Index, size_t)> &visit)
{
    for (int64_t at = 0; at < cells_in(dims.data()); at++)
        visit({at % dims[0], at / dims[0] % dims[1], at / dims[0] / dims[1]}, size_t(at));
}

Index lengths_of(const penna_fft_options &options, Index n)
{
    for (int axis = 0; axis < 3; axis++)
        n[axis] *= options.open[axis] != 0 ? 2 : 1;
    return n;
}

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
        const int64_t length = lengths_of(options, n)[axis];
        const int64_t m = options.modes[axis] != 0 ? options.modes[axis] : length;
        const int64_t stride = Index{1, input.dims[0], input.dims[0] * input.dims[1]}[axis];
        const bool fourier = kind == PENNA_FFT_FOURIER;
        const bool splits = fourier && length > 128;
        const std::vector<int64_t> from = places_of(backward ? m : n[axis], length, fourier && backward);
        const std::vector<int64_t> to = places_of(backward ? n[axis] : m, length, fourier && !backward);
        const size_t lines = input.cells.size() / from.size();
        Global output{input.dims, std::vector<Complex>(lines * to.size())};
        std::vector<Complex> terms;

        if (kind == PENNA_FFT_NONE || kind == PENNA_FFT_WHOLE)
            continue;
        output.dims[axis] = int64_t(to.size());
        for (const int64_t k : splits ? std::vector<int64_t>{1} : to)
            for (const int64_t j : splits ? places_of(length, length, false) : from)
                terms.push_back(weight(kind, backward, length, j, k));
        for (size_t line = 0; line < lines; line++) {
            const Complex *in = &input.cells[line % stride + line / stride * from.size() * stride];
            Complex *out = &output.cells[line % stride + line / stride * to.size() * stride];
            std::vector<Complex> whole(splits ? length : 0);

            for (size_t j = 0; j < from.size() && splits; j++)
                whole[from[j]] = in[j * stride];
            if (splits)
                whole = split_sum(whole.data(), length, terms);
            for (size_t k = 0; k < to.size(); k++)
                out[k * stride] =
                    splits ? whole[to[k]] : dot(in, stride, &terms[k * from.size()], int64_t(from.size()));
        }
        input = output;
    }
    return input;
}

Global without_lone_modes(Global spectrum, const penna_fft_options &options, Index n)
{
    const Index lengths = lengths_of(options, n);

    for_each_index(spectrum.dims, [&](Index mode, size_t at) {
        for (int axis = 0; axis < 3; axis++) {
            const int64_t m = spectrum.dims[axis];

            if (options.kind[axis] == PENNA_FFT_FOURIER && m < lengths[axis] && 2 * mode[axis] == m)
                spectrum.cells[at] = 0;
        }
    });
    return spectrum;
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

void Side::expect(Bytes found, const Global &global, long double scale, bool alone, int slack) const
{
    long double mean_square = 0;
    int wrong = 0;

    for (const Complex &cell : global.cells)
        mean_square += std::norm(scale * cell) / static_cast<long double>(global.cells.size());
    for_each_cell(info, [&](Index cell, size_t at) {
        const Complex error = decode(found, at) - scale * global.cells[global.at(cell)];

        std::memset(&found[at * element()], poison, element());
        wrong += std::abs(error) <= slack * (single ? 8e-6L : 2e-14L) * std::sqrt(mean_square) ? 0 : 1;
    });
    EXPECT_EQ(wrong, 0);
    if (alone) {
        EXPECT_TRUE(same_bytes(found, Bytes(found.size(), poison))) << "halos or padding were written";
    }
}
