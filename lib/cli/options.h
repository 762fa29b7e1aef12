/* The command line. One table of options drives both getopt_long and --help. The options that mean
 * the same in every tool are read here, into Common. Bad usage ends the program with status 2. */
#ifndef LIB_CLI_OPTIONS_H
#define LIB_CLI_OPTIONS_H

#include "lib/csv/where.h"

typedef struct Option Option;
struct Option {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* its name in --help, or NULL if the option takes none */
    void (*set)(const Option *option, const char *value);
    void *target;
    const char *help; /* may hold line ends; NULL hides the option */
};

/* Setters, by the type of their target. */
void set_flag(const Option *option, const char *value);       /* bool */
void set_text(const Option *option, const char *value);       /* const char * */
void set_number(const Option *option, const char *value);     /* double */
void set_above_zero(const Option *option, const char *value); /* double */
void set_count(const Option *option, const char *value);      /* int64_t, not negative */
void set_list(const Option *option, const char *value);       /* TextList; repeatable */

typedef struct {
    const char **each; /* the caller frees the array */
    size_t count;
} TextList;

/* The index of `value` among the '|'-separated `choices`. Anything else is bad usage. */
size_t option_choice(const char *name, const char *value, const char *choices);

/* Which common options a tool takes, besides -o, --format, --help and --version. */
enum {
    TAKES_WHERE = 1,
    TAKES_SHAPING = 2, /* --columns, --sort, --top */
    TAKES_TAG = 4,
    TAKES_DETECT = 8,
    TAKES_ALL = 15,
};

#define TABLE_FORMATS "csv|table|markdown|html|jsonl"

typedef struct {
    const char *name;
    const char *about;    /* what --help says under the usage line */
    const char *examples; /* indented lines */
    const char *formats;  /* the choices of --format */
    unsigned takes;
    bool input_optional; /* else a terminal on standard input and no file gives the usage */
    const Option *options;
    size_t option_count;
} Command;

typedef struct {
    Str key, value;
} Tag;

/* Its texts point into argv. */
typedef struct {
    const char *output; /* NULL: standard output */
    const char *format; /* NULL: the tool's default */
    Where where;
    const char *columns, *sort;
    int64_t top; /* -1: all */
    Tag *tags;
    size_t tag_count;
    bool detect, kinds;       /* --kinds sets both */
    const char *const *files; /* "-" if none was given */
    size_t file_count;
} Common;

/* Also sets tool_name, and answers --help and --version. */
void options_parse(const Command *command, int argc, char **argv, Common *common);
/* main() must call this before it returns: any earlier exit() counts as a failure, status 2. */
void common_free(Common *common);

static inline bool format_is(const Common *common, const char *format)
{
    return common->format && strcmp(common->format, format) == 0;
}

#endif
