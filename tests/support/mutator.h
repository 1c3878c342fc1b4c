/* Seeded texts for a parser: valid ones, cut, spliced and sprinkled with what parsers stumble on. */
#pragma once

#include <cstdlib>
#include <random>
#include <string>
#include <utility>
#include <vector>

class Mutator
{
public:
    explicit Mutator(std::vector<std::string> valid) : valid(std::move(valid)) {}

    /** How many texts a test tries. */
    static long turns()
    {
        const char *wanted = std::getenv("TEST_MUTANTS");

        return wanted != nullptr ? std::strtol(wanted, nullptr, 10) : 20000;
    }

    std::string next()
    {
        std::string text = valid[below(valid.size())];

        for (size_t changes = below(4); changes > 0; changes--) {
            const size_t at = below(text.size() + 1);
            const size_t cut = below(8) == 0 ? text.size() : below(3);

            text.replace(at, cut, fragment());
        }
        return text;
    }

    /** The same up to its first zero byte, as a variable or an argument is. */
    std::string next_word()
    {
        const std::string text = next();

        return text.substr(0, text.find('\0'));
    }

    size_t below(size_t limit) { return engine() % limit; }

private:
    std::string fragment()
    {
        static const std::vector<std::string> snags = {"",
                                                       "0",
                                                       "-",
                                                       "+",
                                                       ".",
                                                       ",",
                                                       "^",
                                                       "*",
                                                       "[",
                                                       "=",
                                                       "#",
                                                       " ",
                                                       "\r",
                                                       "\n",
                                                       "\xef\xbb\xbf",
                                                       "%s%n",
                                                       "1e9",
                                                       "0x10",
                                                       "nan",
                                                       "2147483647",
                                                       "2147483648",
                                                       "9223372036854775807",
                                                       "18446744073709551616"};
        const std::string &other = valid[below(valid.size())];

        switch (below(4)) {
        case 0:
            return snags[below(snags.size())];
        case 1:
            return other.substr(below(other.size() + 1), 1 + below(24));
        case 2:
            return {char(engine())};
        default:
            const size_t length = (size_t(1) << below(13)) - below(2);
            std::string run(length, "9a ,"[below(4)]);

            return run;
        }
    }

    std::vector<std::string> valid;
    std::mt19937_64 engine{1};
};
