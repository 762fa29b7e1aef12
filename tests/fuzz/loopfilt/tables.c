/* loopfilt on delimited tables, and the recognition of every format.
 * Seeds: fixtures/maqao* fixtures/loops/[av]*.csv fixtures/loops/heat*t/shared/[lr]*0/[el]*.csv
 */
#include "tests/fuzz/loopfilt/target.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    return fuzz_reader(loops_read, data, size);
}
