#include "tools/svgtrace/events/threads.h"

typedef struct {
    Str pid, tid;
    bool async;
} Thread;

static Thread thread_of(Str key)
{
    const bool async = key.p[--key.n] == 'a';
    const Str pid = str_cut(&key, '\0');
    return (Thread){pid, key, async};
}

static Str subject(Threads *threads, ThreadFact fact, Thread thread)
{
    buf_set(&threads->key, thread.pid);
    buf_char(&threads->key, (char)fact);
    buf_add(&threads->key, fact >= THREAD_NAME ? thread.tid : STR(""));
    return buf_str(&threads->key);
}

void threads_note(Threads *threads, ThreadFact fact, Str lane_key, Str value)
{
    Interner *subjects = &threads->subjects;
    const size_t known = subjects->count;
    const uint32_t id = intern(subjects, subject(threads, fact, thread_of(lane_key)));
    RESERVE(threads->values, threads->capacity, subjects->count);
    value = str_trim(value);
    if (id == known || !str_equal(threads->values[id], value))
        threads->values[id] = arena_copy(&subjects->text, value);
}

static Str fact_about(Threads *threads, ThreadFact fact, Thread thread)
{
    const uint32_t id = intern_find(&threads->subjects, subject(threads, fact, thread));
    return id == NOT_INTERNED ? STR("") : threads->values[id];
}

/* The name if there is one, else the id, which needs a word if it is only a number. */
static void add_part(Buf *out, Str name, const char *word, Str id)
{
    int64_t number;
    if (!name.n && !id.n)
        return;
    buf_put(out, out->n ? " " : "");
    buf_put(out, !name.n && parse_int64(id, &number) ? word : "");
    buf_add(out, name.n ? name : id);
}

/* Each says more than the one before, and is used where that one would name two lanes. */
typedef enum { BY_NAMES, BY_THREAD, BY_IDS } Detail;

static void describe(Threads *threads, Thread thread, Detail detail, Buf *out)
{
    /* Kineto calls every process after the Python binary, and labels it "CPU" or "GPU 0". */
    const Str labels = fact_about(threads, PROCESS_LABELS, thread);
    const Str process = fact_about(threads, PROCESS_NAME, thread);
    const bool device = str_is(labels, "CPU") || str_starts(labels, "GPU ");
    const bool on_gpu = fact_about(threads, THREAD_ON_GPU, thread).n > 0;
    const Str name = fact_about(threads, THREAD_NAME, thread);
    /* It files Python threads that it cannot place under pid 0, which is also GPU 0's. */
    const bool on_host = device && !on_gpu && str_starts(name, "thread ");
    const Str owner = device || !process.n ? labels : process;
    out->n = 0;
    add_part(out, on_host ? STR("CPU") : owner, on_gpu ? "GPU " : "Process ", thread.pid);
    int64_t number;
    const bool needless =
        detail == BY_NAMES && process.n && !device && !on_gpu && parse_int64(thread.tid, &number);
    add_part(out, name, on_gpu ? "stream " : "thread ", needless ? STR("") : thread.tid);
    buf_put(out, out->n ? "" : "Main");
    buf_put(out, thread.async ? " async" : "");
    if (detail == BY_IDS)
        buf_printf(out, " (%.*s/%.*s)", STR_ARG(thread.pid), STR_ARG(thread.tid));
}

void threads_name_lanes(Threads *threads, Trace *trace)
{
    const size_t first = trace_last_file(trace)->first_lane, count = trace->lane_count - first;
    Detail *details = allocate(count, sizeof *details);
    uint32_t *ids = allocate(count, sizeof *ids);
    Buf name = {0};
    for (Detail detail = BY_NAMES; detail < BY_IDS; detail++) {
        size_t *bearers = allocate(count, sizeof *bearers);
        Interner names = {0};
        for (size_t i = 0; i < count; i++) {
            describe(threads, thread_of(trace->lanes[first + i].name), details[i], &name);
            bearers[ids[i] = intern(&names, buf_str(&name))]++;
        }
        for (size_t i = 0; i < count; i++)
            details[i] += bearers[ids[i]] > 1;
        interner_free(&names);
        free(bearers);
    }
    for (size_t i = 0; i < count; i++) {
        describe(threads, thread_of(trace->lanes[first + i].name), details[i], &name);
        trace->lanes[first + i].name = arena_copy(&trace->lane_names, buf_str(&name));
    }
    buf_free(&name);
    free(details);
    free(ids);
}

void threads_free(Threads *threads)
{
    interner_free(&threads->subjects);
    free(threads->values);
    buf_free(&threads->key);
}
