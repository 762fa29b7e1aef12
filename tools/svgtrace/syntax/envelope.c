#include "tools/svgtrace/syntax/envelope.h"

#include "tools/svgtrace/syntax/times.h"

static Str token_text(const Token *token)
{
    return (Str){token->text, token->n};
}

/* Collects the top-level object's current key, or its value. */
static void collect(Envelope *envelope, char c)
{
    Token *token = envelope->in_value ? &envelope->value : &envelope->key;
    if (envelope->nest.depth == 1 && token->n < sizeof token->text)
        token->text[token->n++] = c;
}

static void end_member(Envelope *envelope)
{
    const Str key = token_text(&envelope->key), value = token_text(&envelope->value);
    if (str_is(key, "baseTimeNanoseconds") || str_is(key, "beginningOfTime")) {
        int64_t clock;
        if (time_parse(value, str_is(key, "beginningOfTime") ? 3 : 0, &clock))
            envelope->clock_ns = clock;
    }
    envelope->key.n = envelope->value.n = 0;
    envelope->in_value = false;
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
    if (depth == 1 && (c == ',' || c == '}'))
        end_member(envelope);
    if (c == '{' || c == '[' || c == '}' || c == ']')
        return json_nest(&envelope->nest, c);
    if (c == '"') {
        envelope->in_string = true;
    } else if (c == ':' && depth == 1) {
        envelope->in_value = true;
        envelope->rocprofv3 |= str_is(key, "rocprofiler-sdk-tool");
    } else if (c != ',') {
        collect(envelope, c);
    }
    return NULL;
}

size_t envelope_read(Envelope *envelope, Str text, const char **fault)
{
    size_t at = 0;
    for (; at < text.n && !envelope->in_events && !envelope->rocprofv3; at++) {
        const char c = text.p[at];
        if (envelope->in_string) {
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
