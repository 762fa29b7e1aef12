#include "tools/loopfilt/formats/maqao.h"

Str maqao_loop_id(Str cell)
{
    Str id = cell;
    while (id.n && (id.p[0] & 0x80 || is_blank(id.p[0])))
        id = str_from(id, 1);
    if (str_starts_fold(id, "loop "))
        return str_trim(str_from(id, strlen("loop ")));
    return id.n && is_digit(*id.p) ? id : cell;
}

bool maqao_is_furniture(Str line, char separator)
{
    const Str id = maqao_loop_id(line);
    return !id.n || (!is_digit(*id.p) && !memchr(line.p, separator, line.n));
}

Str maqao_first_of_range(Str cell)
{
    return str_head(cell, str_find(cell, " - "));
}

bool fail_no_loop_table(const char *source, const char *what)
{
    return fail_as(REASON_UNKNOWN, source, 0,
                   "%s holds no loop table: give loops_index.html, expert_loops.csv or "
                   "lprof_loops.csv, or the experiment's directory",
                   what);
}

/* MAQAO's files that hold no loop table, by something near their start. */
static const struct {
    const char *mark, *what;
} others[] = {
    {"<title>OV - ", "this MAQAO page"},
    {"<title>ONEVIEW", "this MAQAO page"},
    {"cycles L1 if clean", "this CQA report on one loop"},
    {"function_name;source_info;", "MAQAO's table of functions"},
    {"function_name;function_id;", "MAQAO's table of functions"},
    {"metric;help;value", "MAQAO's table of global metrics"},
    {"maqao", "this MAQAO file"},
    {"MAQAO", "this MAQAO file"},
};

const char *maqao_other_file(Str head)
{
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (str_contains(head, others[i].mark))
            return others[i].what;
    return NULL;
}
