/* Envelope: the JSON around the events of a Chrome trace, read as it streams by. Start from {0}. */
#ifndef SVGTRACE_SYNTAX_ENVELOPE_H
#define SVGTRACE_SYNTAX_ENVELOPE_H

#include "lib/base/figure.h"
#include "lib/io/json.h"

typedef struct {
    char text[128];
    size_t n;
} Token;

typedef struct {
    bool in_events;   /* the caller frames them, and clears this at their ']' */
    bool has_events;  /* their array has been reached */
    bool bare;        /* the whole file is that array */
    bool rocprofv3;   /* it is rocprofv3's own JSON */
    int64_t clock_ns; /* what the time stamps count from, if the file says */
    Figure rank;      /* in its job, if PyTorch says so */
    JsonNest nest;
    /* The rest is private. */
    bool started, in_string, escaping, in_value;
    Token key, value;
} Envelope;

/* Reads until the events begin, a fault shows or `text` ends. Returns how many bytes it took. */
size_t envelope_read(Envelope *envelope, Str text, const char **fault);

#endif
