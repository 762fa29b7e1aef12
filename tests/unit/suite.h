/* What each unit-test program provides to main.c, and the seeded numbers of property tests. */
#ifndef TESTS_UNIT_SUITE_H
#define TESTS_UNIT_SUITE_H

#include <check.h>
#include <stdint.h>

/* Adds the file's tests to `tests` and returns the suite's name. */
const char *add_tests(TCase *tests);

/* The next number below `bound` in the sequence that `*seed` stands at. */
uint64_t seeded_below(uint64_t *seed, uint64_t bound);

#endif
