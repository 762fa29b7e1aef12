/* Runs the tests of the one file that it is linked with. */
#include "tests/unit/suite.h"

#include <stdlib.h>

uint64_t seeded_below(uint64_t *seed, uint64_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (*seed ^ *seed >> 32) % bound;
}

int main(void)
{
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 300);
    Suite *suite = suite_create(add_tests(tests));
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
