#include "tools/csvnorm/formats/command.h"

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
    // clang-format off
    static const char *const aliases[][2] = {
        {"f", "function"}, {"r", "type"}, {"precision", "type"}, {"i", "iters"}, {"v", "verify"},
        {"j", "cold_iters"}, {"sizem", "m"}, {"sizen", "n"}, {"sizek", "k"},
        {"transposeA", "trans_a"}, {"transposeB", "trans_b"}, {"device", "device_id"}};
    // clang-format on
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
        if (name->n && *name->p == *aliases[i][0] && str_is(*name, aliases[i][0]))
            *name = str_of(aliases[i][1]);
    return true;
}

bool has_message(Str options)
{
    size_t last = options.n;
    while (last && !(options.p[last - 1] == ' ' && is_option(str_from(options, last))))
        last--;
    bool found = has_prose(str_from(options, last));
    for (const char *c = "#|>&"; found && *c; c++)
        found = !memchr(options.p, *c, options.n);
    return found;
}

void settle_ex_type(Str *function, Str *type, Str b_type)
{
    static const char real_scals[] = "csscal_ex csscal_batched_ex csscal_strided_batched_ex "
                                     "zdscal_ex zdscal_batched_ex zdscal_strided_batched_ex";
    if (!b_type.n || !str_among(str_head(*function, 5), "scal_ axpy_") ||
        !str_contains(*function, "_ex"))
        return;
    const bool real_alpha = str_ends(spell_type(*type), "_r");
    *type = spell_type(b_type);
    const char *letters = str_is(*type, "f32_c") ? "cs" : str_is(*type, "f64_c") ? "zd" : NULL;
    for (Str rest = str_of(real_scals), name; real_alpha && letters && (name = str_word(&rest)).n;)
        if (str_starts(name, letters) && str_equal(str_from(name, 2), *function))
            *function = name;
}
