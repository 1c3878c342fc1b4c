/* Choosing cases by label. A case has these labels:
 *
 *   - each folder of its file under tests/, and the file's name less "_test" and the suffix;
 *   - its memory space, "host" or "cuda", or "unit" if it has none;
 *   - its backend, as in "backend=mpi-p2p", which is "backend=auto" if the library chooses;
 *   - those that the macros here give it.
 *
 * In an expression, "," is and, "+" is or and binds tighter, and a leading "-" is not. So
 * "host,halo+fft,-large" is the halo and FFT cases on the host that are not large. */
#pragma once

#include <string>
#include <type_traits>
#include <vector>

/** TEST_P or TEST_F, with labels after the name. */
#define LABELLED_TEST_P(suite, name, ...)                                                \
    const bool labels_of_##suite##_##name = add_labels(#suite "." #name, {__VA_ARGS__}); \
    TEST_P(suite, name)
#define LABELLED_TEST_F(suite, name, ...)                                                \
    const bool labels_of_##suite##_##name = add_labels(#suite "." #name, {__VA_ARGS__}); \
    TEST_F(suite, name)

/** Labels every case of a suite, in whichever file. It compiles only if the suite's fixture exists. */
#define LABEL_SUITE(suite, ...) \
    const bool labels_of_##suite = std::is_class_v<suite> && add_labels(#suite, {__VA_ARGS__})

/** For the macros. @p owner is "Suite" or "Suite.Name". Returns true. */
bool add_labels(const char *owner, const std::vector<std::string> &labels);

/** Narrows GoogleTest's filter to the cases that satisfy any of the @p expressions. Call it after
 * InitGoogleTest.
 *  @throws std::invalid_argument for a label that no case has, so that a rename cannot switch cases off
 * unnoticed. */
void choose_by_labels(const std::vector<std::string> &expressions);
