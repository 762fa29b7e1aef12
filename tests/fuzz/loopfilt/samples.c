/* loopfilt on the samples and disassembly that make profile keeps.
 * Seeds: fixtures/profile/samples*.txt
 */
#include "tests/fuzz/loopfilt/target.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    return fuzz_reader(perf_samples.read, data, size);
}
