#include "tools/svgtrace/events/classify.h"

#include "tools/svgtrace/draw/palette.h"

/* Where a stem must stand. Each allows a precision before it and a variant after: zgeru, her2. */
typedef enum {
    PART,    /* a word, or a part that capitals or digits mark off: cublasSgemm, s1688gemm */
    WORD,    /* a whole word: rms_norm, but not getNormals */
    LEADING, /* the first word, or the first after a library's name: rocblas_ger_kernel */
    ALONE,   /* the same, with only a type or "kernel" after it: scale_f32, not scale_gradient */
} Match;

enum { MOST_STEMS = 6, LONGEST_READ = 512 };

/* The first word with a stem in it decides, and within that word the longest stem. */
static const struct {
    const char *class; /* NULL for words that only look like a routine */
    Match match;
    const char *stems[MOST_STEMS];
} routines[] = {
    {NULL, WORD, {"symm_mem", "conv_transpose", "shallow_copy", "sync_batch", "aten::bmm"}},
    {"gemm", PART, {"gemm", "splitkreduce"}},
    {"gemm", LEADING, {"cijk", "nvjet", "bmm"}},
    {"gemv", PART, {"gemv"}},
    {"dot", LEADING, {"dot"}},
    {"sum", WORD, {"asum", "1block"}},
    {"scal", WORD, {"scal"}},
    {"scal", ALONE, {"scale"}},
    {"axpy", PART, {"axpy"}},
    {"max", WORD, {"amax", "amin"}},
    {"norm", PART, {"nrm2", "layernorm", "rmsnorm"}},
    {"norm", WORD, {"norm", "lange", "lansy", "lanhe", "lantr"}},
    {"ger", LEADING, {"ger"}},
    {"hemv", PART, {"hemv"}},
    {"symv", PART, {"symv"}},
    {"syr", LEADING, {"syr"}},
    {"her", LEADING, {"her"}},
    {"trmv", PART, {"trmv"}},
    {"trsv", PART, {"trsv"}},
    {"symm", WORD, {"symm"}},
    {"hemm", PART, {"hemm"}},
    {"herk", PART, {"herk"}},
    {"syrk", PART, {"syrk"}},
    {"syr2k", PART, {"syr2k"}},
    {"her2k", PART, {"her2k"}},
    {"trmm", PART, {"trmm"}},
    {"trsm", PART, {"trsm", "trtri"}},
    {"getrf", PART, {"getrf", "getf2"}},
    {"potrf", PART, {"potrf", "potf2"}},
    {"geqrf", PART, {"geqrf", "geqr2", "geqrt", "tpqrt"}},
    {"larfb", PART, {"larfb", "gemqrt", "tpmqrt"}},
    {"larft", PART, {"larft"}},
    {"larfg", PART, {"larfg"}},
    {"ungqr", PART, {"ungqr", "orgqr"}},
    {"permute", WORD, {"laswp", "swap"}},
    {"transpose", WORD, {"transpose"}},
    {"symmetrize", PART, {"symmetrize"}},
    {"copy", PART, {"lacpy", "memcpy", "copybuffer"}},
    {"copy", WORD, {"copy"}},
    {"init", PART, {"memset", "fillbuffer", "malloc"}},
    {"init", WORD, {"laset"}},
    {"destroy", PART, {"hipfree", "cudafree"}},
    {"sync", PART, {"synchronize"}},
    {"sync", WORD, {"sync", "barrier"}},
    {"comm", PART, {"nccl", "rccl", "mscclkernel", "nvshmem", "cross_device_reduce"}},
    {"comm", PART, {"all_reduce", "all_gather", "all_to_all", "reduce_scatter"}},
    {"comm", PART, {"allreduce", "allgather", "alltoall", "reducescatter"}},
};

static const char precisions[] = "s d c z h i b q x ds dz sc cs zd sb gc is id ic iz ps pd pc pz";
static const char word_variants[] = "u c x";
static const char part_variants[] = "u c x t n k v i ex batch batched async";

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

/* A name as it was written, and in lower case. */
typedef struct {
    Str cased, lower;
} Name;

static bool is_upper(char c)
{
    return c != to_lower(c);
}

/* Whether a word starts or ends before byte `at`, or for PART, a part of one: cu|BLAS|Gemm|2|n. */
static bool is_border(Str name, size_t at, Match match)
{
    if (!at || at == name.n || !is_word_byte(name.p[at - 1]) || !is_word_byte(name.p[at]))
        return true;
    const char before = name.p[at - 1], after = name.p[at];
    const bool opens_part =
        at + 1 < name.n && is_letter(name.p[at + 1]) && !is_upper(name.p[at + 1]);
    return match == PART && (is_digit(before) != is_digit(after) ||
                             (is_upper(after) && (!is_upper(before) || opens_part)));
}

static size_t border_before(Str name, size_t at, Match match)
{
    while (!is_border(name, at, match))
        at--;
    return at;
}

static Str without_ends(Str text, bool (*wanted)(char c))
{
    while (text.n && !wanted(*text.p))
        text = str_from(text, 1);
    while (text.n && !wanted(text.p[text.n - 1]))
        text.n--;
    return text;
}

/* Whether the bytes from `start` to `end` stand as `match` asks. */
static bool stands_right(Name name, size_t start, size_t end, Match match)
{
    const size_t from = border_before(name.cased, start, match);
    size_t to = end;
    while (!is_border(name.cased, to, match))
        to++;
    const Str precision = str_from(str_head(name.lower, start), from);
    const Str variant = without_ends(str_from(str_head(name.lower, to), end), is_letter);
    if ((precision.n && !str_among(precision, precisions)) ||
        (variant.n && !str_among(variant, match == PART ? part_variants : word_variants)))
        return false;
    const Str before = without_ends(str_head(name.lower, from), is_word_byte);
    const Str after = without_ends(str_from(name.lower, to), is_word_byte);
    const bool leading = !before.n || str_ends(str_head(name.lower, from), "::") ||
                         str_ends(before, "blas") || str_ends(before, "magma") ||
                         str_ends(before, "lapack");
    const bool alone = !after.n || str_among(after, "kernel f16 bf16 f32 f64");
    return match < LEADING || (leading && (match == LEADING || alone));
}

typedef struct {
    const char *class;
    size_t word, end, length; /* where its word starts, and the stem ends */
} Found;

static void find_stem(Name name, size_t from, size_t routine, const char *stem, Found *best)
{
    const size_t length = strlen(stem);
    for (size_t at = from; (at += str_find(str_from(name.lower, at), stem)) < name.lower.n; at++) {
        const size_t word = border_before(name.cased, at, WORD);
        if ((word < best->word || (word == best->word && length > best->length)) &&
            stands_right(name, at, at + length, routines[routine].match))
            *best = (Found){routines[routine].class, word, at + length, length};
    }
}

static const char *class_of_words(Name name)
{
    /* Nearly every stem is ruled out by its first three bytes: `follows` has the name's pairs. */
    uint32_t follows[32] = {0};
    for (size_t i = 1; i < name.lower.n; i++)
        follows[name.lower.p[i - 1] & 31] |= 1U << (name.lower.p[i] & 31);
    for (size_t from = 0; from < name.lower.n;) {
        Found best = {.word = SIZE_MAX, .end = name.lower.n};
        for (size_t i = 0; i < COUNT_OF(routines); i++) {
            for (size_t j = 0; j < MOST_STEMS && routines[i].stems[j]; j++) {
                const char *stem = routines[i].stems[j];
                if (follows[stem[0] & 31] >> (stem[1] & 31) &
                    follows[stem[1] & 31] >> (stem[2] & 31) & 1)
                    find_stem(name, from, i, stem, &best);
            }
        }
        if (best.class)
            return best.class;
        from = best.end;
    }
    return str_starts(name.lower, "mpi_") ? "comm" : NULL;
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
    char lower[LONGEST_READ];
    Str text = function_in(name, scratch);
    /* CUTLASS names the real kernel in the template argument of a wrapper. */
    if (str_starts(text, "cutlass::"))
        text = name;
    text = str_head(text, sizeof lower);
    for (size_t i = 0; i < text.n; i++)
        lower[i] = to_lower(text.p[i]);
    const char *copy = class_of_copy((Str){lower, text.n});
    return copy ? copy : class_of_words((Name){text, {lower, text.n}});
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
