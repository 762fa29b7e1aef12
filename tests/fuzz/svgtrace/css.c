/* A user's stylesheet, and the classes of any name.
 * Seeds: tests/cli/svgtrace/tables/theme.css
 */
#include "tools/svgtrace/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Str text = {(const char *)data, size};
    Stylesheet sheet = {0};
    Input input;
    if (input_open_memory(&input, "fuzz", text))
        stylesheet_read(&sheet, &input);
    input_close(&input);
    Buf scratch = {0};
    const Str classes[] = {STR_INIT("gemm"), classify(&(ClassRules){0}, text, STR(""), &scratch)};
    Colour colours[COUNT_OF(classes)];
    stylesheet_paint(&sheet, classes, COUNT_OF(classes), COUNT_OF(classes), colours);
    if (!classes[1].n || colours[0] > PAPER || colours[1] > PAPER)
        abort();
    buf_free(&scratch);
    groups_free(&sheet.fills);
    return 0;
}
