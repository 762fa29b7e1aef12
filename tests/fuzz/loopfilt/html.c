/* loopfilt on MAQAO's pages.
 * Seeds: fixtures/loops/[os]*.html fixtures/loops/heat_experiment/RESULTS/heat_one_html/[el]*.html
 */
#include "tests/fuzz/loopfilt/target.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    return fuzz_reader(maqao_html.read, data, size);
}
