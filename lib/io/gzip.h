/* gzip on several threads.
 *
 * What we write is ordinary gzip in independent members of GZIP_MEMBER bytes of text. As in BGZF,
 * an extra field ("FK", four bytes) marks each with its packed size, so that a reader can hand it
 * to another thread, and an empty member ends the file, so that a cut between members shows. */
#ifndef LIB_IO_GZIP_H
#define LIB_IO_GZIP_H

#include "lib/base/buf.h"

enum { GZIP_MEMBER = 256 * 1024, GZIP_HEADER = 20 };

/* The size of the marked member that `packed` starts with, or 0. It looks at GZIP_HEADER bytes. */
size_t gzip_marked_size(Str packed);
/* Inflates a whole marked member into GZIP_MEMBER bytes at `to`. False if it is damaged. */
bool gzip_unpack(Str member, char *to, size_t *size);

/* Deflates on up to `threads` threads, and gives the members to `write` in order, from the thread
 * that calls. The bytes do not depend on the number of threads. */
typedef struct Packer Packer;
Packer *packer_open(size_t threads, void (*write)(void *sink, Str bytes), void *sink);
void packer_add(Packer *packer, Str text);
/* Writes what is left, and frees the Packer. */
void packer_close(Packer *packer);

#endif
