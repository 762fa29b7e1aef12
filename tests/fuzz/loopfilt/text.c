/* loopfilt on the aligned text of perf, gprof and VTune.
 * Seeds: fixtures/loops/*.txt
 */
#include "tests/fuzz/loopfilt/target.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    return fuzz_reader(loops_read, data, size);
}
