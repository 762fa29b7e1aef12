#include "tools/loopfilt/selection.h"

#include <fnmatch.h>

static bool matches_any(const TextList *patterns, Str text, Buf *scratch)
{
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->each[i];
        if (str_is(text, pattern) ||
            (strpbrk(pattern, "*?[") && fnmatch(pattern, buf_set(scratch, text), 0) == 0))
            return true;
    }
    return false;
}

static bool keeps_path(const TextList *patterns, Str path, Buf *scratch)
{
    return !patterns->count || matches_any(patterns, path, scratch) ||
           matches_any(patterns, path_name(path), scratch);
}

static bool keeps_level(const char *levels, Str level)
{
    for (Str rest = str_of(levels); rest.n;)
        if (str_equal_fold(str_cut(&rest, ','), level))
            return true;
    return false;
}

bool selection_keeps_text(const Selection *selection, const Str *cell, Buf *scratch)
{
    return (!selection->runs.count || matches_any(&selection->runs, cell[LOOP_RUN], scratch)) &&
           (!selection->levels || keeps_level(selection->levels, cell[LOOP_LEVEL])) &&
           keeps_path(&selection->files, cell[LOOP_FILE], scratch) &&
           keeps_path(&selection->modules, cell[LOOP_MODULE], scratch) &&
           (!selection->function ||
            pattern_matches(selection->function, cell[LOOP_FUNCTION], scratch));
}
