/* The SVG of MAGMA and SLATE.
 * Seeds: fixtures/traces/?*.svg
 */
#include "tests/fuzz/svgtrace/drive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const bool slate = str_contains((Str){(const char *)data, size}, "hscale");
    return drive(slate ? &slate_format : &magma_format, NULL, data, size);
}
