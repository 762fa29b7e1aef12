/* Preloaded, this lets the first $ALLOCATIONS_LEFT allocations of main() succeed, and no more. */
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static _Atomic long left = -1;

/* Constructors of the libraries that the tool needs have run by now. */
__attribute__((constructor)) static void read_setting(void)
{
    const char *setting = getenv("ALLOCATIONS_LEFT");
    left = setting ? strtol(setting, NULL, 10) : -1;
}

static bool granted(void)
{
    if (left == 0) {
        errno = ENOMEM;
        return false;
    }
    left -= left > 0;
    return true;
}

void *malloc(size_t size)
{
    return granted() ? __libc_malloc(size) : NULL;
}

void *calloc(size_t nmemb, size_t size)
{
    return granted() ? __libc_calloc(nmemb, size) : NULL;
}

void *realloc(void *ptr, size_t size)
{
    return granted() ? __libc_realloc(ptr, size) : NULL;
}
