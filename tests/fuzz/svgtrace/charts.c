/* Every chart, on tables with any figures in them.
 * Seeds: tests/cli/svgtrace/tables/?*.csv
 */
#include "tests/fuzz/svgtrace/drive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    drive(&table_format, NULL, data, size);
    drive(&table_format, "xy", data, size);
    return drive(&table_format, size % 2 ? "speedup" : "roofline", data, size);
}
