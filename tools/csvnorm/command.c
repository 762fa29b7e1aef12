#include "tools/csvnorm/command.h"

#include "tools/csvnorm/lines.h"

/* Where "-bench" ends a program's name and an option follows; line.n if nowhere. */
static size_t find_program_end(Str line, Str *options)
{
    for (size_t at = 0; at < line.n; at++) {
        at += find_fold(str_from(line, at), "-bench");
        Str rest = str_from(line, at + strlen("-bench"));
        str_skip(&rest, ".exe");
        *options = str_trim(rest);
        if (rest.n && is_blank(*rest.p) && (str_starts(*options, "-") || str_is(*options, "\\")))
            return at;
    }
    return line.n;
}

bool command_parse(Str line, BenchCommand *command)
{
    static const char *const libraries[] = {"rocblas", "hipblas", "hipblaslt"};
    Str options = STR("");
    const size_t at = find_program_end(line, &options);
    for (size_t i = 0; at < line.n && i < COUNT_OF(libraries); i++) {
        if (!str_ends(str_head(line, at), libraries[i]))
            continue;
        size_t start = at;
        while (start && !is_blank(line.p[start - 1]))
            start--;
        *command = (BenchCommand){str_trim(str_head(line, start)), str_of(libraries[i]),
                                  unpadded(options)};
        return true;
    }
    return false;
}

static Str unquoted(Str word)
{
    if (!str_skip(&word, "'"))
        str_skip(&word, "\"");
    word.n -= str_ends(word, "'") || str_ends(word, "\"");
    return word;
}

static bool is_option(Str word)
{
    return word.n > 1 && *word.p == '-' && (word.p[1] == '-' || is_letter(word.p[1]));
}

bool command_next_option(Str *options, Str *name, Str *value)
{
    static const Alias aliases[] = {
        {"f", "function"},
        {"r", "type"},
        {"precision", "type"},
        {"transposeA", "trans_a"},
        {"i", "iters"},
        {"batch_count", "batch"},
        {"transposeB", "trans_b"},
        {"j", "cold_iters"},
        {"v", "verify"},
        {"sizem", "m"},
        {"sizen", "n"},
        {"sizek", "k"},
        {"device", "device_id"},
    };
    do
        *name = str_word(options);
    while (name->n && !is_option(*name));
    if (!name->n)
        return false;
    if (!str_skip(name, "--"))
        str_skip(name, "-");
    *value = *name;
    *name = str_cut(value, '=');
    if (!value->n) {
        Str rest = *options;
        const Str next = str_word(&rest);
        const bool is_switch = !next.n || is_option(next);
        *value = is_switch ? STR("1") : next;
        *options = is_switch ? *options : rest;
    }
    *value = unquoted(*value);
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (name->n && *name->p == *aliases[i].from && str_is(*name, aliases[i].from))
            *name = str_of(aliases[i].to);
    return true;
}
