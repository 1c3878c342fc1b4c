/* The fixture of the tests that tune with real candidates. */
#pragma once

#include "tests/support/candidates.h"
#include "tests/support/shapes.h"

#include <cfenv>
#include <regex>

PENNA_POINTWISE(two_into_one, PENNA_F64, 2, 1, out[0] = in[0] * in[1];)

class Tune : public Fixture
{
protected:
    penna_grid_options shape = {sizeof shape, {24, 18, 13}};
    penna_layout_options haloed = {sizeof haloed, {1, 2, 0}, 0, {1, 2, 0}, {2, 1, 1}, {}};
    penna_plan_options moves = {sizeof moves, nullptr, 2};
    penna_halo_options wraps = {sizeof wraps, nullptr, 0, 0, {1, 1, 1}};
    penna_pointwise derivative = sized<penna_pointwise>();
    penna_pointwise product = two_into_one();
    penna_tune_options options = sized<penna_tune_options>();
    penna_choice choice = sized<penna_choice>();
    std::vector<penna_operation> operations;
    Candidates told;

    void SetUp() override
    {
        Fixture::SetUp();
        haloed.padding[1] = rank;
        derivative.ready_made = PENNA_DERIVATIVE;
        derivative.orders[0] = 1;
        options.trials = 1;
        options.cache = "off";
        options.backends = on_gpu() ? "^nccl*" : nullptr; // NCCL is slow to start, so one test has it
        options.report = Candidates::collect;
        options.data = &told;
        add(PENNA_OPERATION_TRANSPOSE, PENNA_F64, PENNA_X, PENNA_Z).transpose = &moves;
    }

    penna_operation &add(int kind, penna_type type, int from, int to)
    {
        return operations.emplace_back(penna_operation{sizeof(penna_operation), kind, type, from, to});
    }

    void add_the_other_kinds()
    {
        add(PENNA_OPERATION_HALO, PENNA_F32, PENNA_Y, 0).from_layout = &haloed;
        operations.back().halo = &wraps;
        add(PENNA_OPERATION_FFT, PENNA_F64, PENNA_X, 0);
    }

    void keep_one_grid() { std::copy_n(squarest().begin(), 2, shape.ranks); }

    penna_status tune()
    {
        const penna_workload workload = {sizeof workload, &shape, operations.data(), int(operations.size()),
                                         0};

        told.clear();
        return penna_tune(context, &workload, &options, &choice);
    }

    std::string chosen() const
    {
        std::string text = std::to_string(choice.ranks[0]) + " " + std::to_string(choice.rank_order) + " " +
                           std::to_string(choice.heap_bytes) + " " + std::to_string(choice.workspace_bytes);

        for (size_t i = 0; i < operations.size(); i++)
            text += std::string(" ") + choice.backends[i] + " " + std::to_string(choice.recipes[i]);
        return text;
    }

    void expect_one_choice(MPI_Comm comm) const
    {
        std::string first = chosen();

        first.resize(1024);
        MPI_Bcast(first.data(), int(first.size()), MPI_CHAR, 0, comm);
        EXPECT_STREQ(chosen().c_str(), first.c_str());
    }

    penna_grid *chosen_grid() const
    {
        penna_grid_options divided = shape;
        penna_grid *made = nullptr;

        std::copy_n(choice.ranks, 2, divided.ranks);
        divided.rank_order = choice.rank_order;
        OK(penna_grid_create(context, &divided, &made));
        return made;
    }

    /** As a solver would. */
    std::vector<penna_plan *> plan_as_chosen() const
    {
        penna_grid *made = chosen_grid();
        std::vector<penna_plan *> plans(operations.size());

        for (size_t i = 0; i < plans.size(); i++) {
            const penna_operation &one = operations[i];
            const penna_layout *from =
                pencil(made, one.from, one.from_layout ? haloed : sized<penna_layout_options>());
            auto [transposing, wrapping, transforming] = std::tuple(moves, wraps, fft_options());

            transposing.backend = wrapping.backend = transforming.backend = choice.backends[i];
            transforming.recipe = choice.recipes[i];
            if (one.kind == PENNA_OPERATION_TRANSPOSE)
                plans[i] = transpose(from, pencil(made, one.to), one.type, transposing);
            else if (one.kind == PENNA_OPERATION_HALO)
                plans[i] = halo(from, one.type, wrapping);
            else if (one.kind == PENNA_OPERATION_FFT)
                OK(penna_plan_fft(from, one.type, &transforming, &plans[i]));
            else
                OK((one.kind == PENNA_OPERATION_PRODUCT ? penna_plan_product : penna_plan_convolution)(
                    from, one.type, one.pointwise, &transforming, &plans[i]));
        }
        return plans;
    }

    /** Runs the first operation, the transpose. */
    void expect_the_choice_to_work() const
    {
        penna_grid *made = chosen_grid();
        const penna_layout_info from = info_of(pencil(made, PENNA_X));
        const penna_layout_info to = info_of(pencil(made, PENNA_Z));
        const Array in(*this, Kind::heap, 8 * size_t(from.count));
        const Array out(*this, Kind::heap, 8 * size_t(to.count));
        void *const data[] = {in.data(), out.data()};

        in.write(numbered(from, 8, 1));
        OK(penna_transpose(plan_as_chosen()[0], 1, &data[0], &data[1], nullptr));
        EXPECT_TRUE(same_bytes(out.read(), numbered(to, 8, 1)));
    }

    /** The heap, and the buffers outside it. */
    std::array<int64_t, 2> resource_use() const
    {
        const footprint held = workspaces_footprint(&context->workspaces);

        return {context->platform.team.heap.used, footprint_bytes(&held, false)};
    }

    /** The bits that the recipes of the candidates had between them. */
    int bits_tried() const
    {
        int bits = 0;

        for (const Candidate &one : told)
            bits |= one.recipe;
        return bits;
    }

    void expect_an_impulse_to_give_ones(penna_plan *plan, const penna_layout *input) const
    {
        const penna_layout *spectrum = nullptr;

        OK(penna_fft_layout(plan, &spectrum));
        const Array in(*this, Kind::heap, 16 * 24 * 18 * 13);
        const Array out(*this, Kind::heap, 16 * 24 * 18 * 13);
        void *const data[] = {in.data(), out.data()};
        const std::array<double, 2> one = {1, 0};
        Bytes values(16 * size_t(info_of(input).count));

        for_each_cell(info_of(input), [&](Index cell, size_t at) {
            if (cell == Index{})
                memcpy(&values[16 * at], one.data(), 16);
        });
        in.write(values);
        OK(penna_fft_forward(plan, 1, &data[0], &data[1], nullptr));
        values = out.read();
        double error = 0;
        for_each_cell(info_of(spectrum), [&](Index, size_t at) {
            std::array<double, 2> found{};

            memcpy(found.data(), &values[16 * at], 16);
            error += std::hypot(found[0] - 1, found[1]);
        });
        EXPECT_LT(error, 1e-9);
    }

    void limit_heap(int64_t bytes) { reopen({sizeof(penna_context_options), 0, 0, bytes}); }

    static int64_t limit_in(const std::string &message)
    {
        std::smatch needed;

        return std::regex_search(message, needed, std::regex("at least ([0-9]+)")) ? std::stoll(needed[1])
                                                                                   : -1;
    }

    /** Tries every candidate, of which none may fail or raise a floating-point exception. */
    void expect_all_timed_with_no_trap()
    {
        options.exhaustive = 1;
        std::feclearexcept(FE_ALL_EXCEPT);
        OK(tune());
        EXPECT_EQ(std::fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO), 0) << "a solver may trap these";
        EXPECT_GE(told.size(), 4 * operations.size());
        for (const Candidate &one : told)
            EXPECT_EQ(one.outcome, PENNA_CANDIDATE_TIMED)
                << one.operation << " " << one.backend << ": " << one.why;
    }
};
