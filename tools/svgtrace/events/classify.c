#include "tools/svgtrace/events/classify.h"

#include "tools/svgtrace/draw/palette.h"

typedef enum {
    INSIDE,  /* anywhere in a word: s1688gemm */
    WHOLE,   /* a word, give or take a precision before and a variant after: zgeru, her2 */
    LEADING, /* the same, but only as the first word or after a library's name */
} Match;

enum { MOST_STEMS = 5 };

/* Words are tried from left to right, and within one the longest stem wins. */
static const struct {
    const char *class;
    Match match;
    const char *stems[MOST_STEMS];
} routines[] = {
    {"gemm", INSIDE, {"gemm", "splitkreduce"}},
    {"gemm", LEADING, {"cijk", "nvjet"}},
    {"gemv", INSIDE, {"gemv"}},
    {"dot", LEADING, {"dot"}},
    {"sum", WHOLE, {"asum", "1block"}},
    {"scal", WHOLE, {"scal", "scale"}},
    {"axpy", INSIDE, {"axpy"}},
    {"max", WHOLE, {"amax", "amin"}},
    {"norm", INSIDE, {"nrm2", "layernorm", "rmsnorm"}},
    {"norm", WHOLE, {"norm", "lange", "lansy", "lanhe", "lantr"}},
    {"ger", LEADING, {"ger"}},
    {"hemv", INSIDE, {"hemv"}},
    {"symv", INSIDE, {"symv"}},
    {"syr", LEADING, {"syr"}},
    {"her", LEADING, {"her"}},
    {"trmv", INSIDE, {"trmv"}},
    {"trsv", INSIDE, {"trsv"}},
    {"symm", WHOLE, {"symm"}},
    {"hemm", WHOLE, {"hemm"}},
    {"herk", WHOLE, {"herk"}},
    {"syrk", INSIDE, {"syrk"}},
    {"syr2k", INSIDE, {"syr2k"}},
    {"her2k", INSIDE, {"her2k"}},
    {"trmm", INSIDE, {"trmm"}},
    {"trsm", INSIDE, {"trsm", "trtri"}},
    {"getrf", WHOLE, {"getrf", "getf2"}},
    {"potrf", INSIDE, {"potrf", "potf2"}},
    {"geqrf", INSIDE, {"geqrf", "geqr2", "geqrt", "tpqrt"}},
    {"larfb", INSIDE, {"larfb", "gemqrt", "tpmqrt"}},
    {"larft", INSIDE, {"larft"}},
    {"larfg", INSIDE, {"larfg"}},
    {"ungqr", INSIDE, {"ungqr", "orgqr"}},
    {"permute", WHOLE, {"laswp", "swap"}},
    {"transpose", WHOLE, {"transpose"}},
    {"symmetrize", INSIDE, {"symmetrize"}},
    {"copy", INSIDE, {"lacpy", "memcpy", "copybuffer"}},
    {"copy", WHOLE, {"copy"}},
    {"init", INSIDE, {"memset", "fillbuffer", "malloc"}},
    {"init", WHOLE, {"laset"}},
    {"destroy", INSIDE, {"hipfree", "cudafree"}},
    {"sync", INSIDE, {"synchronize"}},
    {"sync", WHOLE, {"sync", "barrier"}},
    {"comm", LEADING, {"nccl", "rccl", "ncclkernel", "nccldevkernel", "rcclkernel"}},
};

void class_rules_add(ClassRules *rules, const char *text)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text || !equals[1])
        die("--class takes REGEX=CLASS, such as 'flash.*=attention', not '%s'", text);
    Buf expression = {0};
    buf_set(&expression, (Str){text, (size_t)(equals - text)});
    RESERVE(rules->each, rules->capacity, rules->count + 1);
    rules->each[rules->count++] =
        (ClassRule){pattern_compile(buf_text(&expression), "--class"), str_of(equals + 1)};
    buf_free(&expression);
}

void class_rules_free(ClassRules *rules)
{
    for (size_t i = 0; i < rules->count; i++)
        pattern_free(rules->each[i].pattern);
    free(rules->each);
    *rules = (ClassRules){0};
}

static bool is_word_byte(char c)
{
    return is_letter(c) || is_digit(c);
}

/* Without what profilers append: " [clone .kd]", " [218]", ".kd". */
static Str without_suffix(Str name)
{
    const char *bracket = str_ends(name, "]") ? memrchr(name.p, '[', name.n) : NULL;
    if (bracket && bracket > name.p && bracket[-1] == ' ')
        name.n = (size_t)(bracket - name.p) - 1;
    return str_ends(name, ".kd") ? str_head(name, name.n - 3) : name;
}

/* The qualified function in a signature. Text that is no signature comes back whole. */
static Str function_in(Str name, Buf *scratch)
{
    name = without_suffix(str_trim(name));
    size_t round = 0, angle = 0;
    bool signature = false;
    scratch->n = 0;
    for (size_t i = 0; i < name.n; i++) {
        const char c = name.p[i];
        const bool outside = !round && !angle;
        if (c == '(' || (c == '<' && !round)) {
            signature |= outside && i && (is_word_byte(name.p[i - 1]) || name.p[i - 1] == '_');
            ++*(c == '(' ? &round : &angle);
        } else if (c == ')' && round) {
            round--;
        } else if (c == '>' && angle && !round) {
            angle--;
        } else if (outside) {
            buf_char(scratch, c);
        }
    }
    Str bare = str_trim(buf_str(scratch));
    if (!signature)
        return str_from(name, str_starts(name, "void ") ? 5 : 0);
    bare.n -= str_ends(bare, " const") ? 6 : 0;
    const char *space = memrchr(bare.p, ' ', bare.n);
    return space ? str_from(bare, (size_t)(space - bare.p) + 1) : bare;
}

static Str last_component(Str function)
{
    const char *colon = memrchr(function.p, ':', function.n);
    return colon ? str_from(function, (size_t)(colon - function.p) + 1) : function;
}

/* "at::native::reduce_kernel" loses its namespaces, but "aten::mm" and "gemvx::kernel" need one. */
static Str without_namespaces(Str function)
{
    const Str last = last_component(function);
    if (function.n < last.n + 2 || !str_ends(str_head(function, function.n - last.n), "::"))
        return function;
    const Str scope = str_head(function, function.n - last.n - 2), inner = last_component(scope);
    if (inner.n && (inner.n == scope.n || last.n <= strlen("kernel2")))
        return str_from(function, scope.n - inner.n);
    return last.n ? last : function;
}

Str short_name(Str name, Buf *scratch)
{
    const Str shortened = without_namespaces(function_in(name, scratch));
    return shortened.n ? shortened : name;
}

static bool is_whole_word(Str word, Str stem, size_t at)
{
    Str variant = str_from(word, at + stem.n);
    while (variant.n && is_digit(*variant.p))
        variant = str_from(variant, 1);
    return (!at || str_among(str_head(word, at), "s d c z h i ds dz sc cs zd is id ic iz")) &&
           (!variant.n || str_among(variant, "u c x"));
}

static inline uint64_t letter_bit(char c)
{
    return (uint64_t)1 << (c & 63);
}

static const char *class_of_word(Str word, bool leading)
{
    const char *class = NULL;
    size_t longest = 0;
    /* Nearly every stem is ruled out by its first three letters. */
    uint64_t letters = 0;
    for (size_t i = 0; i < word.n; i++)
        letters |= letter_bit(word.p[i]);
    for (size_t i = 0; i < COUNT_OF(routines) && word.n >= strlen("dot"); i++) {
        const Match match = routines[i].match;
        for (size_t j = 0; j < MOST_STEMS && routines[i].stems[j]; j++) {
            const char *text = routines[i].stems[j];
            if ((letter_bit(text[0]) | letter_bit(text[1]) | letter_bit(text[2])) & ~letters)
                continue;
            const Str stem = str_of(text);
            const size_t at = str_find(word, text);
            if (at < word.n && stem.n > longest &&
                (match == INSIDE ||
                 ((leading || match == WHOLE) && is_whole_word(word, stem, at)))) {
                class = routines[i].class;
                longest = stem.n;
            }
        }
    }
    return class;
}

/* `text` is in lower case. */
static const char *class_of_words(Str text)
{
    bool leading = true;
    for (size_t at = 0; at < text.n; at++) {
        const size_t start = at;
        while (at < text.n && is_word_byte(text.p[at]))
            at++;
        const Str word = {text.p + start, at - start};
        const char *class = class_of_word(word, leading);
        if (class)
            return class;
        if (word.n)
            leading = str_ends(word, "blas") || str_among(word, "magma lapack") ||
                      str_starts(str_from(text, at), "::");
    }
    return str_starts(text, "mpi_") ? "comm" : NULL;
}

static const char *class_of_copy(Str text)
{
    static const struct {
        const char *class, *directions;
    } copies[] = {
        {"set", "htod h2d hosttodevice host-to-device host_to_device"},
        {"get", "dtoh d2h devicetohost device-to-host device_to_host"},
    };
    if (!str_contains(text, "cpy") && !str_contains(text, "copy"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        for (Str directions = str_of(copies[i].directions); directions.n;) {
            const Str direction = str_word(&directions);
            if (memmem(text.p, text.n, direction.p, direction.n))
                return copies[i].class;
        }
    }
    return NULL;
}

static const char *magma_class(Str name, Buf *scratch)
{
    char lower[512];
    Str text = function_in(name, scratch);
    /* CUTLASS names the real kernel in the template argument of a wrapper. */
    if (str_starts(text, "cutlass::"))
        text = name;
    text = str_head(text, sizeof lower);
    for (size_t i = 0; i < text.n; i++)
        lower[i] = to_lower(text.p[i]);
    const char *copy = class_of_copy((Str){lower, text.n});
    return copy ? copy : class_of_words((Str){lower, text.n});
}

/* "ProfilerStep#6" and "task 17" are one class each. */
static Str without_serial(Str name)
{
    size_t n = name.n;
    while (n && is_digit(name.p[n - 1]))
        n--;
    const bool numbered = n > 1 && n < name.n && (name.p[n - 1] == '#' || name.p[n - 1] == ' ');
    const Str stem = str_trim(str_head(name, numbered ? n - 1 : name.n));
    return stem.n ? stem : name;
}

Str classify(const ClassRules *rules, Str name, Str given, Buf *scratch)
{
    for (size_t i = 0; i < rules->count; i++)
        if (pattern_matches(rules->each[i].pattern, name, scratch))
            return rules->each[i].class;
    if (given.n)
        return given;
    if (!name.n)
        return STR("unnamed");
    Colour colour;
    if (magma_colour(name, &colour))
        return name;
    const char *class = magma_class(name, scratch);
    return class ? str_of(class) : without_serial(short_name(name, scratch));
}
