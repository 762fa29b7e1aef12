#include "tools/svgtrace/events/trace.h"

void trace_add_lane(Trace *trace, Str name)
{
    RESERVE(trace->lanes, trace->lane_capacity, trace->lane_count + 1);
    trace->lanes[trace->lane_count++] = (Lane){
        .name = arena_copy(&trace->lane_names, name), .first_ns = INT64_MAX, .last_ns = INT64_MIN};
}

/* Lanes tend to fill at one pace, and reading stalls while they all move. So they grow in long
 * steps at first: room that is not yet used takes no pages. */
void lane_grow(Lane *lane)
{
    enum { FEW = 512, MANY = 40000, LONG_STEP = 4 };
    const bool leaps = lane->count >= FEW && lane->count < MANY;
    RESERVE(lane->events, lane->capacity, leaps ? LONG_STEP * lane->count : lane->count + 1);
}

static Str kind_key(Trace *trace, uint16_t class, Str name)
{
    buf_set(&trace->key, (Str){(const char *)&class, sizeof class});
    buf_add(&trace->key, name);
    return buf_str(&trace->key);
}

uint32_t trace_kind(Trace *trace, Str name, Str class)
{
    if (trace->classes.count >= CLASS_LIMIT && intern_find(&trace->classes, class) == NOT_INTERNED)
        class = STR("other");
    const uint16_t class_id = (uint16_t)intern(&trace->classes, class);
    Str key = kind_key(trace, class_id, name);
    if (trace->kinds.count >= KIND_LIMIT && intern_find(&trace->kinds, key) == NOT_INTERNED)
        key = kind_key(trace, class_id, class);
    const uint32_t kind = intern(&trace->kinds, key);
    RESERVE(trace->kind_classes, trace->kind_capacity, trace->kinds.count);
    trace->kind_classes[kind] = class_id;
    return kind;
}

void trace_free(Trace *trace)
{
    for (size_t i = 0; i < trace->lane_count; i++)
        free(trace->lanes[i].events);
    free(trace->lanes);
    free(trace->kind_classes);
    interner_free(&trace->classes);
    interner_free(&trace->kinds);
    arena_free(&trace->lane_names);
    buf_free(&trace->key);
}

static int64_t later_by(int64_t time, int64_t offset)
{
    return __builtin_add_overflow(time, offset, &time) ? INT64_MAX : time;
}

Window trace_window(const Trace *trace, int64_t from_offset, int64_t to_offset)
{
    int64_t origin = INT64_MAX;
    for (size_t i = 0; i < trace->lane_count; i++)
        origin = trace->lanes[i].first_ns < origin ? trace->lanes[i].first_ns : origin;
    return (Window){origin, from_offset < 0 ? INT64_MIN : later_by(origin, from_offset),
                    to_offset < 0 ? INT64_MAX : later_by(origin, to_offset)};
}
