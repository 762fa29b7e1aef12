/* A tool's table of input formats, which are told apart by content. */
#ifndef LIB_CLI_FORMATS_H
#define LIB_CLI_FORMATS_H

#include "lib/cli/options.h"
#include "lib/io/input.h"

typedef struct {
    const char *name; /* as --detect prints it */
    /* Looks at input_head(), or further with input_peek(). NULL for a catch-all, which comes last,
     * and which --detect does not count. */
    bool (*recognise)(Input *input);
    bool (*read)(Input *input, void *job);
} Format;

typedef struct {
    const Format *const *each; /* the first that recognises an input reads it */
    size_t count;
    const char *lacks; /* see fail_unknown_format() */
} Formats;

/* The format of an open input, or NULL. */
const Format *formats_recognise(const Formats *formats, Input *input);
/* These two report an input that is empty or of no known format. */
bool formats_read(const Formats *formats, Input *input, void *job);
bool formats_read_path(const Formats *formats, const char *path, void *job);
/* Says that the input is empty, or else "it looks like JSON, and has no LACKS". It must not have
 * been read yet. Returns false. */
bool fail_unknown_format(const Input *input, const char *lacks);

/* All of --detect and --kinds, for formats that give tables of `kind`. A format named "table" only
 * takes what other tools made. A backslash, tab or line end in a path is written as \\, \t or \n.
 */
void formats_detect(const Formats *formats, const char *kind, const Common *common);

typedef struct {
    const char *format; /* NULL if the input is not recognised */
    const char *kind;   /* of the table that the tool makes of it; NULL for "other" */
} Detected;
typedef Detected Detect(Input *input, const void *context);
/* The same, for a tool that recognises its inputs in another way. */
void detect_files(const Common *common, Detect *detect, const void *context);

#endif
