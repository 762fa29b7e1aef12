/* loopfilt on the aligned text of perf and gprof.
 * Seeds: fixtures/loops/perf_report.txt fixtures/loops/gprof_flat.txt
 */
#include "tests/fuzz/loopfilt/target.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const Format *const each[] = {&perf_report, &gprof_flat};
    return fuzz_formats(&(Formats){each, COUNT_OF(each), ""}, data, size);
}
