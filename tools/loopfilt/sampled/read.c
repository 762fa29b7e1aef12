/* Reads the lines of a samples file, which docs/profile.md describes. */
#include "lib/base/message.h"
#include "tools/loopfilt/sampled/sampled.h"

enum { MOST_INSTRUCTIONS = 10000000, MOST_INLINED = 100 };

typedef struct {
    Profile *profile;
    Decoder *decode;
    Module *module; /* of the last `code` line */
    bool started, ended;
} Reader;

static bool take_figure(Str *line, double *figure)
{
    return parse_double(str_word(line), figure) && *figure >= 0 && *figure < 1e15;
}

static Str kept(Profile *profile, Str name)
{
    const uint32_t id = intern(&profile->names, str_trim(name));
    return profile->names.keys[id];
}

/* An id stands for its module until a line names it. */
static Module *take_module(Profile *profile, Str *line)
{
    const Str id = str_word(line);
    Module **module = groups_at(&profile->modules, id);
    if (!*module) {
        *module = arena_allocate(&profile->memory, sizeof **module);
        **module = (Module){.id = groups_count(&profile->modules), .name = kept(profile, id)};
    }
    return *module;
}

static bool read_machine(Reader *reader, Str line)
{
    const Str name = str_word(&line);
    double bits;
    reader->decode = str_is(name, "x86_64") ? decode_x86_64 : NULL;
    reader->decode = str_is(name, "aarch64") ? decode_aarch64 : reader->decode;
    const bool ok = take_figure(&line, &bits) && bits < SCALABLE_BITS;
    reader->profile->vector_bits = ok && bits > 128 ? (uint32_t)bits : 128;
    return ok;
}

/* Its id is RECORDING/PROCESS/THREAD. */
static bool read_thread(Profile *profile, Str line)
{
    const Str id = kept(profile, str_word(&line));
    Thread *thread = groups_at(&profile->threads, id);
    Str rest = id;
    thread->recording = str_cut(&rest, '/');
    thread->process = kept(profile, str_head(id, thread->recording.n + 1 + str_cut(&rest, '/').n));
    return take_figure(&line, &thread->first) && take_figure(&line, &thread->last) &&
           take_figure(&line, &thread->period) && thread->first <= thread->last &&
           thread->period >= 1e-9;
}

static bool read_sample(Profile *profile, Str line)
{
    Sample sample = {.thread = intern_find(&profile->threads.keys, str_word(&line))};
    sample.at.module = take_module(profile, &line);
    if (sample.thread == NOT_INTERNED || !parse_hex(str_word(&line), &sample.at.start) ||
        !take_figure(&line, &sample.count) || sample.count < 1)
        return false;
    sample.at.name = kept(profile, str_is(str_trim(line), "[unknown]") ? STR("") : line);
    RESERVE(profile->samples, profile->sample_room, profile->sample_count + 1);
    profile->samples[profile->sample_count++] = sample;
    profile->taken += sample.count;
    return true;
}

static bool read_function(Profile *profile, const Module *module, Str line)
{
    RESERVE(profile->functions, profile->function_room, profile->function_count + 1);
    Function *function = &profile->functions[profile->function_count++];
    *function = (Function){.extent.module = module, .first = profile->code_count};
    return module && parse_hex(str_word(&line), &function->extent.start) &&
           parse_hex(str_word(&line), &function->extent.end);
}

/* "kernel.h:12\tmain.c:40": each line was inlined at the next. Line 0 or ? is none. */
static SourceLine *read_source_line(Profile *profile, Str text)
{
    SourceLine *caller = NULL;
    for (uint32_t depth = 0; text.n && depth < MOST_INLINED; depth++) {
        const char *tab = memrchr(text.p, '\t', text.n), *colon = memrchr(text.p, ':', text.n);
        const char *start = tab ? tab + 1 : text.p;
        int64_t number;
        if (!colon || colon <= start ||
            !parse_int64(str_from(text, (size_t)(colon + 1 - text.p)), &number) || number < 1 ||
            number > INT32_MAX)
            return NULL;
        text.n = tab ? (size_t)(tab - text.p) : 0;
        const Str file = kept(profile, (Str){start, (size_t)(colon - start)});
        const uintptr_t key[] = {profile->function_count, (uintptr_t)caller, (uintptr_t)file.p,
                                 (uintptr_t)number};
        SourceLine **line = groups_at(&profile->lines, (Str){(const char *)key, sizeof key});
        *line = *line ? *line : arena_allocate(&profile->memory, sizeof **line);
        **line = (SourceLine){file, (uint32_t)number, depth, caller, NULL};
        caller = *line;
    }
    return caller;
}

/* "11a0: addsd xmm0,xmm1\tmain.c:12", in ascending order within its function. */
static bool read_instruction(Profile *profile, Decoder *decode, Str line)
{
    Function *function =
        profile->function_count ? &profile->functions[profile->function_count - 1] : NULL;
    Instruction instruction = {0};
    if (!function || !decode || !parse_hex(str_cut(&line, ':'), &instruction.address) ||
        (function->count && instruction.address <= profile->code[profile->code_count - 1].address))
        return false;
    line = str_trim(line);
    decode(str_cut(&line, '\t'), &instruction);
    instruction.line = read_source_line(profile, line);
    if (instruction.bits != SCALABLE_BITS && instruction.bits > profile->vector_bits)
        profile->vector_bits = instruction.bits;
    RESERVE(profile->code, profile->code_room, profile->code_count + 1);
    profile->code[profile->code_count++] = instruction;
    function->count++;
    return true;
}

static bool read_record(Reader *reader, Str whole)
{
    Profile *profile = reader->profile;
    Str line = whole;
    const Str word = str_word(&line);
    double figure;
    if (str_is(word, "sample"))
        return read_sample(profile, line);
    if (str_is(word, "function"))
        return read_function(profile, reader->module, line);
    if (str_is(word, "thread"))
        return read_thread(profile, line);
    if (str_is(word, "machine"))
        return read_machine(reader, line);
    if (str_among(word, "module changed code")) {
        Module *module = take_module(profile, &line);
        module->name = str_is(word, "module") ? kept(profile, line) : module->name;
        module->changed |= str_is(word, "changed");
        reader->module = str_is(word, "code") ? module : reader->module;
        return !str_is(word, "code") || parse_hex(str_word(&line), &module->bias);
    }
    if (str_is(word, "busy") && take_figure(&line, &figure))
        profile->wall_seconds = fmax(profile->wall_seconds, figure);
    else if (str_is(word, "lost") && take_figure(&line, &figure))
        profile->lost += figure;
    else if (str_is(word, "end"))
        reader->ended = true;
    else
        return read_instruction(profile, reader->decode, whole);
    return true;
}

static bool read_line(Reader *reader, const Input *input, Str line)
{
    const char *fault = NULL;
    if (!reader->started)
        fault = str_is(line, "flopkit samples 1") ? NULL : "is not version 1: use a newer loopfilt";
    else if (reader->ended)
        fault = "follows the end: give each profile as a file of its own";
    else if (reader->profile->code_count == MOST_INSTRUCTIONS)
        fault = "is past the limit of 10 million instructions";
    else if (!read_record(reader, line) && !input->unterminated)
        fault = "is no line of a samples file, or is out of place";
    reader->started = true;
    return !fault ||
           fail_at(input->name, input->line, "'%.*s' %s", STR_ARG(str_excerpt(line)), fault);
}

bool profile_read(Profile *profile, Input *input)
{
    Reader reader = {.profile = profile};
    *profile = (Profile){.modules.size = sizeof(Module *),
                         .lines.size = sizeof(SourceLine *),
                         .threads.size = sizeof(Thread)};
    for (Str line; input_line(input, &line);)
        if (str_trim(line).n && !read_line(&reader, input, str_trim(line)))
            return false;
    if (input->failed)
        return false;
    if (!reader.ended)
        return fail_as(REASON_CUT_OFF, input->name, input->line,
                       "there is no end line: the file looks cut off");
    return profile->sample_count || fail_as(REASON_EMPTY, input->name, 0, "there are no samples");
}

void profile_free(Profile *profile)
{
    groups_free(&profile->modules);
    groups_free(&profile->lines);
    groups_free(&profile->threads);
    interner_free(&profile->names);
    arena_free(&profile->memory);
    free(profile->samples);
    free(profile->functions);
    free(profile->code);
    free((void *)profile->regions);
}
