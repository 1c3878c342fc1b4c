/* Doubles that show whether they have been through a float. */
#pragma once

#include "tests/support/shapes.h"

#include <cfloat>
#include <cmath>
#include <cstring>

/** The number that a @p key stands for. Most have all their digits, and one in four is a hard case. */
inline double rough_double(uint64_t key)
{
    static const double hard[4][4] = {
        {1 + 0x1p-24, 1 + 0x3p-24, 1 + 0x1p-24 + 0x1p-52, 0},   // ties, which go to even, and nearly one
        {FLT_MAX, 0x1.fffffefffffffp127, 0x1.ffffffp127, 1e39}, // around overflow
        {1e-40, 0x1.1p-150, 0x1p-150, 1e-50},                   // around underflow
        {DBL_MAX, DBL_TRUE_MIN, INFINITY, NAN},
    };

    key = (key + 1) * 0x9e3779b97f4a7c15;
    key = (key ^ key >> 32) * 0xd6e8feb86659fd93;
    key ^= key >> 32;
    const double size = key % 4 == 0 ? hard[key / 8 % 4][key / 32 % 4]
                                     : std::ldexp(double(key >> 11), int(key / 8 % 200) - 150);
    return (key & 4) != 0 ? -size : size;
}

template <typename Number>
Bytes bytes_from(const std::vector<Number> &numbers)
{
    const auto *first = reinterpret_cast<const unsigned char *>(numbers.data());

    return {first, first + numbers.size() * sizeof(Number)};
}

/** As same_bytes(), but any NaN will do for another. */
template <typename Number>
testing::AssertionResult same_numbers(Bytes found, const Bytes &expected)
{
    for (size_t at = 0; at < std::min(found.size(), expected.size()); at += sizeof(Number)) {
        Number ours = 0;
        Number theirs = 0;

        std::memcpy(&ours, &found[at], sizeof ours);
        std::memcpy(&theirs, &expected[at], sizeof theirs);
        if (std::isnan(ours) && std::isnan(theirs))
            std::memcpy(&found[at], &expected[at], sizeof(Number));
    }
    return same_bytes(found, expected);
}
