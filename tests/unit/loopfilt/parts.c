#include "lib/tables/loops.h"
#include "tests/unit/suite.h"
#include "tools/loopfilt/location.h"

static void assert_text(Str text, const char *expected)
{
    ck_assert_msg(str_is(text, expected), "'%.*s' is not '%s'", STR_ARG(text), expected);
}

static const struct {
    const char *text, *file, *first, *last;
} locations[] = {
    {"f.c", "f.c", "", ""},
    {"f.c:12", "f.c", "12", "12"},
    {"a-1.f90:9-40", "a-1.f90", "9", "40"},
    {"C:\\src\\f.c:3-4", "C:\\src\\f.c", "3", "4"},
    {"f.c:20-21,f.c:9-9,g.c:1-500,f.c:100-101", "f.c", "9", "101"},
    {"vector:5-5,v.hpp:7-8,f.cpp:30-31,v.hpp:1-1", "f.cpp", "30", "31"},
    {"a.h:1-2,b.h:3-4", "a.h", "1", "2"},
    {"file2", "file2", "", ""},
};

START_TEST(locations_are_taken_apart)
{
    const Location location = location_parse(str_of(locations[_i].text));
    assert_text(location.file, locations[_i].file);
    assert_text(location.line_first, locations[_i].first);
    assert_text(location.line_last, locations[_i].last);
}

static const struct {
    const char *name, *parent;
} functions[] = {
    {"f.omp_outlined", "f"},
    {"f.omp_outlined.28", "f"},
    {"f.omp_outlined_debug__.3", "f"},
    {"solve_._omp_fn.0", "solve_"},
    {"f.constprop.0.isra.0", "f"},
    {"f(int) [clone ._omp_fn.1] [clone .cold]", "f(int)"},
    {"f(int) (.omp_outlined)", "f(int)"},
    {"push_$omp$parallel_for@28", "push"},
    {"_QMmPf..omp_par.2", "_QMmPf"},
    {".omp_outlined..7", ".omp_outlined..7"},
    {"mesh.partition", "mesh.partition"},
    {"f(int, ...)", "f(int, ...)"},
};

START_TEST(outlined_code_has_its_parent)
{
    assert_text(function_parent(str_of(functions[_i].name)), functions[_i].parent);
}

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, locations_are_taken_apart, 0, COUNT_OF(locations));
    tcase_add_loop_test(tests, outlined_code_has_its_parent, 0, COUNT_OF(functions));
    return "loopfilt";
}
