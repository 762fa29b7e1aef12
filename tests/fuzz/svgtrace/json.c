/* Chrome JSON: the envelope, the framing, the tokenizer and the pairing.
 * Seeds: fixtures/traces/?*.json
 */
#include "tests/fuzz/svgtrace/drive.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return drive(&chrome_format, NULL, data, size);
}
