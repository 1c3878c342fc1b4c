/* DFTs of up to 16 values in a thread's registers. Sign is that of the exponent: -1 forward. It needs REAL.
 */
#pragma once

using real = REAL;

struct alignas(2 * sizeof(real)) complex {
    real re, im;

    complex operator+(complex z) const { return {re + z.re, im + z.im}; }
    complex operator-(complex z) const { return {re - z.re, im - z.im}; }
    complex operator*(complex z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
    complex operator*(real x) const { return {re * x, im * x}; }
    complex conjugate() const { return {re, -im}; }

    template <int Sign>
    complex times_i() const
    {
        return Sign > 0 ? complex{-im, re} : complex{im, -re};
    }

    /** By a root of unity, or its conjugate. */
    template <int Sign>
    complex times(complex root) const
    {
        return *this * (Sign > 0 ? root : root.conjugate());
    }
};

/** The Taylor series of sin(x) / x, or of cos(x), for an @p x up to pi / 4. */
constexpr double series(double x, bool of_sine)
{
    double sum = 1;

    for (int n = 20 + of_sine; n > 1; n -= 2)
        sum = 1 - x * x / (n * (n - 1)) * sum;
    return sum;
}

/** cos(2 pi k / n). Each symmetry is exact, so only the first octant is ever rounded. */
constexpr double cosine(int k, int n)
{
    constexpr double two_pi = 6.283185307179586476925;

    if (2 * k > n)
        return cosine(n - k, n);
    if (4 * k > n)
        return -cosine(n - 2 * k, 2 * n);

    const double x = 8 * k > n ? two_pi * (n - 4 * k) / (4 * n) : two_pi * k / n;
    return 8 * k > n ? x * series(x, true) : series(x, false);
}

/** The real and imaginary parts of exp(2 pi i k / N), for each k. */
template <int N>
struct roots {
    double parts[2 * N] = {};

    constexpr roots()
    {
        for (int k = 0; k < N; k++) {
            parts[2 * k] = cosine(k, N);
            parts[2 * k + 1] = cosine((4 * k + 3 * N) % (4 * N), 4 * N);
        }
    }
};

/** @p z times exp(Sign 2 pi i k / N), for a @p k that is known once loops are unrolled. */
template <int Sign, int N>
__forceinline__ complex rotate(complex z, int k)
{
    constexpr roots<N> table = {};

    if (k == 0)
        return z;
    if (4 * k == N)
        return z.times_i<Sign>();
    if (2 * k == N)
        return {-z.re, -z.im};
    return z.times<Sign>({real(table.parts[2 * k]), real(table.parts[2 * k + 1])});
}

/** An odd prime length: the values k and N - k share their cosines, and but for a sign their sines. */
template <int Sign, int N>
__forceinline__ void dft_of_prime(complex v[])
{
    constexpr roots<N> table = {};
    const complex first = v[0];
    complex sums[N / 2];
    complex differences[N / 2];

#pragma unroll
    for (int j = 1; j <= N / 2; j++) {
        sums[j - 1] = v[j] + v[N - j];
        differences[j - 1] = v[j] - v[N - j];
        v[0] = v[0] + sums[j - 1];
    }
#pragma unroll
    for (int k = 1; k <= N / 2; k++) {
        complex even = first;
        complex odd = differences[0] * real(table.parts[2 * k + 1]);

#pragma unroll
        for (int j = 1; j <= N / 2; j++) {
            even = even + sums[j - 1] * real(table.parts[2 * (j * k % N)]);
            if (j > 1)
                odd = odd + differences[j - 1] * real(table.parts[2 * (j * k % N) + 1]);
        }
        v[k] = even + odd.times_i<Sign>();
        v[N - k] = even - odd.times_i<Sign>();
    }
}

/** In place, and in natural order. A length A B is B transforms of length A, and then A of length B. */
template <int Sign, int N>
__forceinline__ void dft(complex v[])
{
    constexpr int A = N % 4 == 0 && N > 4 ? 4 : N % 2 == 0 ? 2 : N % 3 == 0 ? 3 : N;
    constexpr int B = N / A;

    if constexpr (N == 2) {
        const complex first = v[0];

        v[0] = first + v[1];
        v[1] = first - v[1];
    } else if constexpr (B == 1 && N > 2) {
        dft_of_prime<Sign, N>(v);
    } else if constexpr (B > 1) {
        complex between[A][B];

#pragma unroll
        for (int b = 0; b < B; b++) {
            complex part[A];

#pragma unroll
            for (int a = 0; a < A; a++)
                part[a] = v[a * B + b];
            dft<Sign, A>(part);
#pragma unroll
            for (int a = 0; a < A; a++)
                between[a][b] = rotate<Sign, N>(part[a], a * b);
        }
#pragma unroll
        for (int a = 0; a < A; a++) {
            dft<Sign, B>(between[a]);
#pragma unroll
            for (int b = 0; b < B; b++)
                v[a + A * b] = between[a][b];
        }
    }
}
