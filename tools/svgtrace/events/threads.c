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

static void describe(Threads *threads, Thread thread, Buf *out)
{
    /* Kineto calls every process after the Python binary, and labels it "CPU" or "GPU 0". */
    const Str labels = fact_about(threads, PROCESS_LABELS, thread);
    const Str process = fact_about(threads, PROCESS_NAME, thread);
    const bool device = str_is(labels, "CPU") || str_starts(labels, "GPU ");
    const bool on_gpu = fact_about(threads, THREAD_ON_GPU, thread).n > 0;
    out->n = 0;
    add_part(out, device || !process.n ? labels : process, on_gpu ? "GPU " : "Process ",
             thread.pid);
    add_part(out, fact_about(threads, THREAD_NAME, thread), on_gpu ? "stream " : "thread ",
             thread.tid);
    buf_put(out, out->n ? "" : "Main");
    buf_put(out, thread.async ? " async" : "");
}

void threads_name_lanes(Threads *threads, Intake *intake)
{
    const size_t count = intake_deferred_count(intake);
    size_t *bearers = allocate(count, sizeof *bearers);
    Interner names = {0};
    Buf name = {0};
    for (size_t i = 0; i < count; i++) {
        describe(threads, thread_of(intake_deferred_key(intake, i)), &name);
        bearers[intern(&names, buf_str(&name))]++;
    }
    for (size_t i = 0; i < count; i++) {
        const Thread thread = thread_of(intake_deferred_key(intake, i));
        describe(threads, thread, &name);
        if (bearers[intern(&names, buf_str(&name))] > 1)
            buf_printf(&name, " (%.*s/%.*s)", STR_ARG(thread.pid), STR_ARG(thread.tid));
        intake_name_deferred(intake, i, buf_str(&name));
    }
    buf_free(&name);
    interner_free(&names);
    free(bearers);
}

void threads_free(Threads *threads)
{
    interner_free(&threads->subjects);
    free(threads->values);
    buf_free(&threads->key);
}
