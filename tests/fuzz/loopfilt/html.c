/* loopfilt on MAQAO's pages.
 * Seeds: fixtures/loops/[os]*.html fixtures/loops/heat_experiment/RESULTS/heat_one_html/[el]*.html
 */
#include "tests/fuzz/loopfilt/target.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const Format any_page = {"page", NULL, maqao_html.read}, *const each[] = {&any_page};
    return fuzz_formats(&(Formats){each, COUNT_OF(each), ""}, data, size);
}
