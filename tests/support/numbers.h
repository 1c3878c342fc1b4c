/* Between the bytes of an Array and numbers. */
#pragma once

#include "tests/support/fixture.h"

#include <cstring>

template <typename Number>
Bytes bytes_of(const std::vector<Number> &numbers)
{
    const auto *first = reinterpret_cast<const unsigned char *>(numbers.data());

    return {first, first + numbers.size() * sizeof(Number)};
}

template <typename Number>
std::vector<Number> numbers_of(const Bytes &bytes)
{
    std::vector<Number> numbers(bytes.size() / sizeof(Number));

    if (!numbers.empty())
        std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(Number));
    return numbers;
}
