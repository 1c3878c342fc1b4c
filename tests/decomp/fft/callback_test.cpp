/* cuFFT's callbacks are compiled when an FFT is planned, which can be tried with no GPU. */
#include "tests/support/fixture.h"

extern "C" {
#include "decomp/fft/cuda/compile.h"
}

#include <set>

TEST(Callbacks, EachCompilesUnderANameOfItsOwn)
{
    std::set<std::string> names;

    for (const form form : {FORM_ARRAY, FORM_SHUFFLED_OUT})
        for (const bool loads : {false, true})
            for (const bool single : {false, true}) {
                index_map map = {};
                callback made;

                map.form = form;
                map.extents[0] = map.extents[1] = map.lines.length = 12;
                EXPECT_EQ(callback_compile(&map, loads, single, &made), PENNA_OK) << pgas_message();
                EXPECT_GT(made.bytes, 0U);
                names.insert(made.name);
                free(made.image);
            }
    EXPECT_EQ(names.size(), 8U);
}
