/* inflate FILE...: zlib decompressing each file and dropping the bytes, the floor for gzip input.
 */
#include <stdlib.h>
#include <zlib.h>

int main(int argc, char **argv)
{
    static char block[256 * 1024];
    for (int i = 1; i < argc; i++) {
        gzFile file = gzopen(argv[i], "rb");
        if (!file || gzbuffer(file, sizeof block / 2) != 0)
            return EXIT_FAILURE;
        while (gzread(file, block, sizeof block) > 0)
            continue;
        if (gzclose(file) != Z_OK)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
