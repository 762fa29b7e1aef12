#include "tools/svgtrace/syntax/envelope.h"

#include "lib/base/units.h"

static Str token_text(const Token *token)
{
    return (Str){token->text, token->n};
}

/* Collects the top-level object's current key, or the two outer levels of its value. */
static void collect(Envelope *envelope, char c)
{
    Token *token = envelope->in_value ? &envelope->value : &envelope->key;
    if (envelope->nest.depth <= 2 && token->n < sizeof token->text)
        token->text[token->n++] = c;
}

static const char *end_member(Envelope *envelope)
{
    const Str key = token_text(&envelope->key), value = token_text(&envelope->value);
    envelope->key.n = envelope->value.n = 0;
    envelope->in_value = false;
    if (str_is(key, "distributedInfo")) { /* its value is backend:nccl,rank:3,world_size:8 */
        Str rest = str_from(value, str_find(value, "rank:") + strlen("rank:"));
        int64_t rank;
        if (parse_int64(str_cut(&rest, ','), &rank) && rank >= 0)
            envelope->rank = figure_count(rank);
    }
    const bool is_clock = str_among(key, "baseTimeNanoseconds beginningOfTime");
    return !is_clock || str_is(value, "null") ||
                   time_parse(value, str_is(key, "beginningOfTime") ? 3 : 0, &envelope->clock_ns)
               ? NULL
               : "the time that the events count from is not a number: the file may be damaged";
}

static const char *take_structure(Envelope *envelope, char c)
{
    const size_t depth = envelope->nest.depth;
    if (!depth && (envelope->started || (c != '{' && c != '[')))
        return "there is text after the end of the JSON: give each trace as a file of its own";
    if ((unsigned char)c < ' ')
        return "there are control characters in the JSON: the file may be damaged";
    envelope->started = true;
    const Str key = token_text(&envelope->key);
    if (c == '[' && (!depth || (depth == 1 && str_is(key, "traceEvents")))) {
        if (envelope->has_events)
            return "there is a second traceEvents array";
        envelope->in_events = envelope->has_events = true;
        envelope->bare = !depth;
        return NULL;
    }
    const bool ends_member = depth == 1 && (c == ',' || c == '}');
    const char *fault = ends_member ? end_member(envelope) : NULL;
    if (c == '{' || c == '[' || c == '}' || c == ']')
        return fault ? fault : json_nest(&envelope->nest, c);
    if (c == '"') {
        envelope->in_string = true;
    } else if (c == ':' && depth == 1) {
        envelope->in_value = true;
        envelope->rocprofv3 |= str_is(key, "rocprofiler-sdk-tool");
    } else if (!ends_member) {
        collect(envelope, c);
        fault = envelope->in_value ? NULL : "there is text where the JSON should have a key";
    }
    return fault;
}

size_t envelope_read(Envelope *envelope, Str text, const char **fault)
{
    size_t at = 0;
    for (; at < text.n && !envelope->in_events && !envelope->rocprofv3; at++) {
        const char c = text.p[at];
        if (envelope->in_string) {
            if (c == '\n' && !envelope->in_value) {
                *fault = "a key does not end on its line: the file may be damaged";
                break;
            }
            envelope->in_string = c != '"' || envelope->escaping;
            envelope->escaping = c == '\\' && !envelope->escaping;
            if (envelope->in_string)
                collect(envelope, c);
        } else if (!is_blank(c) && (*fault = take_structure(envelope, c))) {
            break;
        }
    }
    return at;
}
