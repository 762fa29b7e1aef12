/* Chrome's Trace Event JSON, as PyTorch, rocprof, clang and CMake write it.
 * Blocks of events are parsed in parallel. Their begins, ends and metadata then apply in order. */
#include "lib/base/message.h"
#include "lib/io/blocks.h"
#include "tools/svgtrace/formats/all.h"
#include "tools/svgtrace/job.h"
#include "tools/svgtrace/syntax/envelope.h"
#include "tools/svgtrace/syntax/trace_event.h"

typedef struct {
    _Alignas(CACHE_LINE) Str events; /* the whole events in the block */
    uint64_t line;                   /* where they start */
    JsonEnds ends;
    EventParser parser;
} Desk;

typedef struct {
    const char *source;
    Intake *intake;
    Envelope envelope;
    Pairing pairing;
    Threads threads;
    size_t endless, beginless;
    Desk *desks;
} Chrome;

static bool recognise(Input *input)
{
    const Str head = str_trim(input_head(input));
    if (str_starts(head, "{"))
        return str_contains(head, "\"traceEvents\"") ||
               str_contains(input_peek(input, LINE_LIMIT), "\"traceEvents\"");
    const Str first = str_trim(str_from(head, 1));
    return str_starts(head, "[") &&
           (!first.n || str_is(first, "]") || (*first.p == '{' && str_contains(first, "\"ph\"")));
}

static bool check_end(const Chrome *chrome, Str rest, uint64_t line)
{
    const Envelope *envelope = &chrome->envelope;
    while (rest.n && (is_blank(*rest.p) || *rest.p == ',')) {
        line += *rest.p == '\n';
        rest = str_from(rest, 1);
    }
    if (rest.n || envelope->nest.depth)
        return fail_as(REASON_CUT_OFF, chrome->source, line,
                       "the JSON never ends: the file looks cut off");
    return envelope->has_events ||
           fail_at(chrome->source, 0, "this JSON has no traceEvents array, so it is not a trace");
}

static bool frame(void *job, Block *block)
{
    Chrome *chrome = job;
    Desk *desk = &chrome->desks[block->worker];
    Envelope *envelope = &chrome->envelope;
    Str rest = {block->text, block->size};
    const char *fault = NULL;
    desk->events = str_head(rest, 0);
    for (bool more = true; more && !fault && !envelope->rocprofv3;) {
        size_t taken;
        if (envelope->in_events) {
            const JsonFrame framed = json_frame(rest, &desk->ends);
            desk->events = str_head(rest, framed.whole);
            desk->line = block->line;
            fault = framed.fault;
            taken = framed.stop || fault ? framed.stop : framed.whole;
            more = framed.stop != 0;
            envelope->in_events = !more;
        } else {
            taken = envelope_read(envelope, rest, &fault);
            more = envelope->in_events;
        }
        block->line += count_lines(str_head(rest, taken));
        rest = str_from(rest, taken);
    }
    block->used = block->size - rest.n;
    if (envelope->rocprofv3)
        fault = "this is rocprofv3's own JSON: run it with --output-format csv";
    if (fault)
        return fail_at(chrome->source, block->line, "%s", fault);
    return !block->last || check_end(chrome, rest, block->line);
}

static bool fail_in(const Chrome *chrome, const Desk *desk, const char *at, const char *problem)
{
    const Str before = str_head(desk->events, (size_t)(at - desk->events.p));
    return fail_at(chrome->source, desk->line + count_lines(before), "%s", problem);
}

static bool work(void *job, const Block *block)
{
    const Chrome *chrome = job;
    Desk *desk = &chrome->desks[block->worker];
    const char *at, *fault = trace_events_parse(&desk->parser, desk->events, &desk->ends, &at);
    return !fault || fail_in(chrome, desk, at, fault);
}

static bool apply_edge(Chrome *chrome, Desk *desk, const Edge *edge)
{
    if (edge->begins) {
        pairing_begin(&chrome->pairing, &edge->span);
        return chrome->pairing.count <= OPEN_LIMIT ||
               fail_in(chrome, desk, edge->at, "more than the limit of 1000000 spans are open");
    }
    OpenSpan *open = pairing_end(&chrome->pairing, &edge->span, edge->async);
    chrome->beginless += !open;
    const char *fault = open ? trace_events_join(&desk->parser, open, &edge->span) : NULL;
    free(open);
    return !fault || fail_in(chrome, desk, edge->at, fault);
}

static bool commit(void *job, const Block *block)
{
    Chrome *chrome = job;
    Desk *desk = &chrome->desks[block->worker];
    EventParser *parser = &desk->parser;
    bool ok = true;
    for (size_t i = 0; i < parser->edge_count && ok; i++)
        ok = apply_edge(chrome, desk, &parser->edges[i]);
    for (size_t i = 0; i < parser->note_count; i++) {
        const Note *note = &parser->notes[i];
        threads_note(&chrome->threads, note->fact, note->lane, note->value);
    }
    chrome->endless += parser->endless;
    trace_events_forget(parser);
    if (ok && chrome->threads.subjects.count > 4 * (size_t)LANE_LIMIT)
        ok = fail_at(chrome->source, 0, "more than the limit of %d lanes", LANE_LIMIT);
    return intake_commit(chrome->intake, block->worker) && ok;
}

static void warn_of_unpaired(const Chrome *chrome)
{
    const size_t endless = chrome->endless + chrome->pairing.count, beginless = chrome->beginless;
    if (endless)
        warn_at(chrome->source, 0, "left out %zu span%s with no end or no duration", endless,
                endless == 1 ? "" : "s");
    if (beginless)
        warn_at(chrome->source, 0, "left out %zu end%s with no beginning", beginless,
                beginless == 1 ? "" : "s");
}

static bool read_trace(Input *input, void *job)
{
    static const Stages stages = {frame, work, commit};
    static const Str others[] = {STR_INIT("cat"), STR_INIT("detail")};
    static const bool used[COUNT_OF(others)];
    Arena memory = {0};
    Chrome chrome = {.source = input->name, .intake = ((Job *)job)->intake};
    chrome.desks = allocate_aligned(thread_count(), sizeof *chrome.desks);
    const Carry *carry = intake_columns(chrome.intake, NAMES(others), used, &memory);
    for (size_t i = 0; i < thread_count(); i++)
        chrome.desks[i].parser =
            (EventParser){.intake = chrome.intake, .carry = carry, .worker = i};
    intake_defer(chrome.intake);
    const bool read = blocks_run(input, &stages, &chrome);
    if (read)
        warn_of_unpaired(&chrome);
    threads_name_lanes(&chrome.threads, chrome.intake);
    const bool shifted = intake_shift(chrome.intake, chrome.envelope.clock_ns);
    for (size_t i = 0; i < thread_count(); i++) {
        trace_events_free(&chrome.desks[i].parser);
        free(chrome.desks[i].ends.each);
    }
    free(chrome.desks);
    pairing_free(&chrome.pairing);
    threads_free(&chrome.threads);
    arena_free(&memory);
    return read && shifted;
}

const Format chrome_format = {"chrome", recognise, read_trace};
