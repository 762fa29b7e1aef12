/* Messages on standard error, as "tool: file:line: text", and the exit status that they imply.
 * Control characters in a message are escaped, so it may quote input. */
#ifndef LIB_BASE_MESSAGE_H
#define LIB_BASE_MESSAGE_H

#include "lib/base/buf.h"

enum { STATUS_OK, STATUS_CHECK_FAILED, STATUS_BAD_INPUT };

extern const char *tool_name;

/* Why an input failed, for scripts: see --messages. */
typedef enum {
    REASON_INVALID,    /* of a known format, but something in it is wrong */
    REASON_CUT_OFF,    /* it ends early, and may still be growing */
    REASON_EMPTY,      /* it holds nothing, or no results yet */
    REASON_UNREADABLE, /* it cannot be opened, read or unpacked */
    REASON_UNKNOWN,    /* of no format that the tool reads */
    REASON_FATAL,      /* see die() */
    REASON_WARNING,
    REASONS
} Reason;
extern const char *const reason_names[REASONS];

typedef struct {
    Reason reason;
    const char *source; /* or NULL */
    uint64_t line;      /* or 0 */
    Str text;
} Message;

/* From now on `spell` appends each message, with its line end. `header` goes before the first. */
void messages_spell(const char *header, void (*spell)(Buf *out, const Message *message));

/* Reports bad input and makes the status 2. Returns false, for `return fail_at(...)`.
 * `source` may be NULL and `line` 0. */
bool fail_as(Reason reason, const char *source, uint64_t line, const char *format, ...)
    PRINTF_LIKE(4);
#define fail_at(...) fail_as(REASON_INVALID, __VA_ARGS__)
#define fail(...) fail_at(NULL, 0, __VA_ARGS__)
/* The same line, with the status left alone. */
void warn_at(const char *source, uint64_t line, const char *format, ...) PRINTF_LIKE(3);
#define warn(...) warn_at(NULL, 0, __VA_ARGS__)
/* For what nothing can follow: bad usage, no memory, a failed write. Exits with status 2. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);
/* The same, after fail() has said why. */
_Noreturn void die_reported(void);
/* Has die() and fatal signals call `clean_up`, which must be safe in a signal handler. */
void on_death(void (*clean_up)(void));

/* Makes the status at least 1: a check that the user asked for has failed. */
void note_failed_check(void);
int exit_status(void);

/* Parallel work holds its messages, and passes them on in input order.
 * Sends this thread's messages to `held` (NULL: standard error); returns where they went before. */
Buf *messages_hold(Buf *held);
/* Empties `held` into wherever this thread's messages now go. */
void messages_release(Buf *held);

/* One self-erasing line, shown on a terminal once the tool has run for a second. Ask
 * progress_due() first: it is cheap, and true a few times a second. */
bool progress_due(void);
void progress_show(const char *format, ...) PRINTF_LIKE(1);
void progress_erase(void);

#endif
