#include "tests/support/labels.h"

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <stdexcept>

namespace
{

using Labels = std::set<std::string>;

std::map<std::string, Labels> &declared_labels()
{
    static std::map<std::string, Labels> by_owner;

    return by_owner;
}

/** Keeps empty pieces, so that a stray separator is an unknown label. */
std::vector<std::string> split_at(char separator, const std::string &text)
{
    std::vector<std::string> pieces(1);

    for (const char letter : text)
        if (letter == separator)
            pieces.emplace_back();
        else
            pieces.back() += letter;
    return pieces;
}

Labels labels_of_file(const std::string &file)
{
    const std::string root = "tests/";
    const std::string path = file.substr(file.rfind(root) + root.size());
    const std::vector<std::string> components = split_at('/', path.substr(0, path.rfind("_test.")));

    return {components.begin(), components.end()};
}

/** GoogleTest names a case "memory/Suite.Name/backend", or "Suite.Name" if it has no target. */
Labels labels_of_case(const testing::TestInfo &test)
{
    const std::vector<std::string> suite = split_at('/', test.test_suite_name());
    const std::string name = split_at('/', test.name()).front();
    Labels labels = labels_of_file(test.file());

    labels.insert(suite.size() > 1 ? suite.front() : "unit");
    if (test.value_param() != nullptr)
        labels.insert(std::string("backend=") + test.value_param());
    for (const std::string &owner : {suite.back(), suite.back() + "." + name})
        labels.insert(declared_labels()[owner].begin(), declared_labels()[owner].end());
    return labels;
}

std::map<std::string, Labels> labels_by_case()
{
    const testing::UnitTest &program = *testing::UnitTest::GetInstance();
    std::map<std::string, Labels> cases;

    for (int i = 0; i < program.total_test_suite_count(); i++)
        for (int j = 0; j < program.GetTestSuite(i)->total_test_count(); j++) {
            const testing::TestInfo &test = *program.GetTestSuite(i)->GetTestInfo(j);

            cases[std::string(test.test_suite_name()) + "." + test.name()] = labels_of_case(test);
        }
    return cases;
}

/** Looks at every label of the expression, even once the answer is known, to check that it is @p known. */
bool satisfies(const Labels &labels, const std::string &expression, const Labels &known)
{
    bool all = true;

    for (const std::string &term : split_at(',', expression)) {
        bool any = false;

        for (const std::string &word : split_at('+', term)) {
            const bool negated = word[0] == '-';
            const std::string label = word.substr(negated ? 1 : 0);

            if (known.count(label) == 0)
                throw std::invalid_argument("No test has the label \"" + label + "\"");
            any = any || (labels.count(label) > 0) != negated;
        }
        all = all && any;
    }
    return all;
}

} // namespace

bool add_labels(const char *owner, const std::vector<std::string> &labels)
{
    declared_labels()[owner].insert(labels.begin(), labels.end());
    return true;
}

void choose_by_labels(const std::vector<std::string> &expressions)
{
    const std::map<std::string, Labels> cases = labels_by_case();
    std::string &filter = testing::GTEST_FLAG(filter);
    Labels known;

    for (const auto &[name, labels] : cases)
        known.insert(labels.begin(), labels.end());
    /* A filter leaves out what follows its first "-". */
    if (filter.find('-') == std::string::npos)
        filter += '-';
    for (const auto &[name, labels] : cases) {
        bool chosen = false;

        for (const std::string &expression : expressions)
            chosen = satisfies(labels, expression, known) || chosen;
        if (!chosen)
            filter += ":" + name;
    }
}
