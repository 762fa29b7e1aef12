/* Every delimited trace, and the telling apart of formats.
 * Seeds: fixtures/traces/?*.csv
 */
#include "tests/fuzz/svgtrace/drive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return drive(NULL, NULL, data, size);
}
