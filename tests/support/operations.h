/* Products and convolutions, checked against the defining sums. */
#pragma once

#include "tests/support/transforms.h"

enum class Middle { product, convolution };

/** An operation that uses all that a point offers, and the plan that has it. With a, b and c for inputs i,
 *  i + 1 and i + 2, counted round, output i is `arrays[0]` times (`parameters[i]` a b + `parameters[15]` c).
 */
struct Mixture {
    Middle middle;
    penna_type type;
    penna_fft_options options;
    int inputs = 2; // 1 to 3
    int outputs = 1;
    int maxima = 2; // up to 2
    int sums = 2;
    std::array<double, 3> lengths{};

    penna_pointwise operation() const;
};

/** The wave vector of a @p mode of the spectrum of @p n cells, in a box of those @p lengths. */
std::array<double, 3> wave_vector(const penna_fft_options &options, Index n, const double lengths[3],
                                  Index mode);

template <typename Number>
std::vector<Number> numbers_in(const Bytes &bytes)
{
    std::vector<Number> numbers(bytes.size() / sizeof(Number));

    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<unsigned char *>(numbers.data()));
    return numbers;
}

class Operations : public Transforms
{
protected:
    static constexpr int slack = 16; // for two transforms, and a product's uneven sizes

    static Mixture random_mixture(Dice &dice, Middle middle, penna_type type,
                                  const penna_fft_options &options);

    static penna_status try_plan(Middle middle, const penna_layout *input, penna_type type,
                                 const penna_pointwise &operation, const penna_fft_options &options,
                                 penna_plan **plan);
    static penna_plan *plan_of(Middle middle, const penna_layout *input, penna_type type,
                               const penna_pointwise &operation, const penna_fft_options &options);
    static penna_plan *plan_of(const Mixture &mixture, const penna_layout *input);

    /** The @p way's fields are the plan's, and its misalignment counts cells. With @p replays, the call is
     * made that many times more, from a graph if it can be. */
    void check_mixture(penna_plan *plan, const penna_layout *input, const Mixture &mixture, Way way,
                       int replays = 0) const;

    /** Expects a convolution of one input and output to turn the @p given array into the @p answer. */
    void check_convolution(penna_plan *plan, const penna_layout *input, penna_type type, const Global &given,
                           const Global &answer, const penna_pointwise_arguments *arguments = nullptr) const;
};
