#include "tools/loopfilt/runs.h"

#include <math.h>

static Run *runs_find_key(Runs *runs, Str key)
{
    const size_t known = runs->keys.count;
    if (!known || !str_equal(runs->keys.keys[runs->last], key))
        runs->last = intern(&runs->keys, key);
    if (runs->last == known) {
        RESERVE(runs->each, runs->capacity, known + 1);
        runs->each[known] = (Run){0};
    }
    return &runs->each[runs->last];
}

Run *runs_find(Runs *runs, Str source, Str name)
{
    buf_set(&runs->key, source);
    buf_char(&runs->key, '\0');
    buf_add(&runs->key, name);
    return runs_find_key(runs, buf_str(&runs->key));
}

void runs_merge(Runs *into, const Runs *from)
{
    for (size_t i = 0; i < from->keys.count; i++) {
        const Run *part = &from->each[i];
        Run *run = runs_find_key(into, from->keys.keys[i]);
        run->coverage_pct += part->coverage_pct;
        run->saved_pct += part->saved_pct;
        run->most_threads = fmax(run->most_threads, part->most_threads);
        run->serial_s += part->serial_s;
        run->serial_loops += part->serial_loops;
        seen_loops_merge(&run->seen, &part->seen);
    }
}

void runs_free(Runs *runs)
{
    for (size_t i = 0; i < runs->keys.count; i++)
        seen_loops_free(&runs->each[i].seen);
    free(runs->each);
    interner_free(&runs->keys);
    buf_free(&runs->key);
    *runs = (Runs){0};
}
