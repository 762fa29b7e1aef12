/* Reads the lines of a samples file, which docs/profile.md describes. */
#include "tools/loopfilt/sampled/sampled.h"

enum { MOST_INSTRUCTIONS = 20000000, MOST_INLINED = 100 };

typedef struct {
    Profile *profile;
    Decoder *decode;
    uint32_t module; /* of the last `code` line */
    bool ended;
    Buf key;
} Reader;

static bool take_figure(Str *line, double *figure)
{
    return parse_double(str_word(line), figure) && *figure >= 0 && *figure < 1e15;
}

/* An id stands for its module until a line names it. */
static Module *take_module(Profile *profile, Str *line, uint32_t *id)
{
    *id = groups_id(&profile->modules, str_word(line));
    Module *module = groups_totals(&profile->modules, *id);
    module->name = module->name.n ? module->name : groups_key(&profile->modules, *id);
    return module;
}

static Str kept(Profile *profile, Str name)
{
    const uint32_t id = intern(&profile->names, str_trim(name));
    return profile->names.keys[id];
}

static bool read_machine(Reader *reader, Str line)
{
    const Str name = str_word(&line);
    double bits;
    reader->decode = str_is(name, "x86_64")    ? decode_x86_64
                     : str_is(name, "aarch64") ? decode_aarch64
                                               : NULL;
    if (!take_figure(&line, &bits) || bits >= SCALABLE_BITS)
        return false;
    reader->profile->vector_bits = (uint32_t)fmax(bits, 128);
    return true;
}

static bool read_thread(Reader *reader, Str line)
{
    Groups *threads = &reader->profile->threads;
    const uint32_t id = groups_id(threads, str_word(&line));
    Thread *thread = groups_totals(threads, id);
    Str rest = groups_key(threads, id);
    thread->recording = str_cut(&rest, '/');
    thread->process =
        str_head(groups_key(threads, id), thread->recording.n + 1 + str_cut(&rest, '/').n);
    return take_figure(&line, &thread->first) && take_figure(&line, &thread->last) &&
           take_figure(&line, &thread->period) && thread->first <= thread->last &&
           thread->period >= 1e-9;
}

static bool read_sample(Reader *reader, Str line)
{
    Profile *profile = reader->profile;
    Sample sample = {.thread = intern_find(&profile->threads.keys, str_word(&line))};
    take_module(profile, &line, &sample.module);
    if (sample.thread == NOT_INTERNED || !parse_hex(str_word(&line), &sample.offset) ||
        !take_figure(&line, &sample.count) || sample.count < 1)
        return false;
    line = str_trim(line);
    sample.name = str_is(line, "[unknown]") ? 0 : intern(&profile->names, line);
    RESERVE(profile->samples, profile->sample_room, profile->sample_count + 1);
    profile->samples[profile->sample_count++] = sample;
    return true;
}

static bool read_function(Reader *reader, Str line)
{
    Profile *profile = reader->profile;
    Function function = {.module = reader->module, .first = (uint32_t)profile->code_count};
    if (reader->module == NONE || !parse_hex(str_word(&line), &function.start) ||
        !parse_hex(str_word(&line), &function.end))
        return false;
    RESERVE(profile->functions, profile->function_room, profile->function_count + 1);
    profile->functions[profile->function_count++] = function;
    return true;
}

/* "kernel.h:12\tmain.c:40": each line was inlined at the next. */
static uint32_t read_place(Reader *reader, Str text)
{
    Groups *places = &reader->profile->places;
    uint32_t caller = NONE;
    for (uint32_t depth = 0; text.n && depth < MOST_INLINED; depth++) {
        const char *tab = memrchr(text.p, '\t', text.n);
        const Str frame = str_from(text, tab ? (size_t)(tab - text.p) + 1 : 0);
        const char *colon = memrchr(frame.p, ':', frame.n);
        const Str file = str_head(frame, colon ? (size_t)(colon - frame.p) : 0);
        int64_t line;
        if (!file.n || !parse_int64(str_from(frame, file.n + 1), &line) || line < 1 ||
            line > INT32_MAX)
            return NONE;
        text.n -= frame.n + (tab != NULL);
        buf_set(&reader->key, (Str){(const char *)&caller, sizeof caller});
        buf_add(&reader->key, frame);
        const uint32_t id = groups_id(places, buf_str(&reader->key));
        *place_at(reader->profile, id) =
            (SourceLine){kept(reader->profile, file), (uint32_t)line, depth, caller, NONE};
        caller = id;
    }
    return caller;
}

/* "11a0:\taddsd xmm0,xmm1\tmain.c:12", in ascending order within its function. */
static bool read_instruction(Reader *reader, Str line)
{
    Profile *profile = reader->profile;
    Function *function =
        profile->function_count ? &profile->functions[profile->function_count - 1] : NULL;
    Instruction instruction = {.loop = NONE};
    if (!function || !parse_hex(str_trim(str_cut(&line, ':')), &instruction.address) ||
        !str_skip(&line, "\t") ||
        (function->count && instruction.address <= profile->code[profile->code_count - 1].address))
        return false;
    if (!reader->decode)
        return true;
    reader->decode(str_cut(&line, '\t'), &instruction);
    instruction.place = read_place(reader, str_trim(line));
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
    uint32_t id;
    double figure = 0;
    bool ok = true;
    if (str_is(word, "sample")) {
        ok = read_sample(reader, line);
    } else if (str_is(word, "function")) {
        ok = read_function(reader, line);
    } else if (str_is(word, "thread")) {
        ok = read_thread(reader, line);
    } else if (str_is(word, "machine")) {
        ok = read_machine(reader, line);
    } else if (str_is(word, "module")) {
        Module *module = take_module(profile, &line, &id);
        module->name = kept(profile, line);
    } else if (str_is(word, "changed")) {
        take_module(profile, &line, &id)->changed = true;
    } else if (str_is(word, "code")) {
        Module *module = take_module(profile, &line, &reader->module);
        ok = parse_hex(str_word(&line), &module->bias);
    } else if (str_is(word, "busy")) {
        ok = take_figure(&line, &figure);
        profile->wall_seconds = fmax(profile->wall_seconds, figure);
    } else if (str_is(word, "lost")) {
        ok = take_figure(&line, &figure);
        profile->lost += figure;
    } else if (str_is(word, "end")) {
        reader->ended = true;
    } else {
        ok = read_instruction(reader, whole);
    }
    return ok;
}

bool profile_read(Profile *profile, Input *input)
{
    Reader reader = {.profile = profile, .module = NONE};
    *profile = (Profile){.modules.size = sizeof(Module),
                         .threads.size = sizeof(Thread),
                         .places.size = sizeof(SourceLine),
                         .vector_bits = 128};
    intern(&profile->names, STR(""));
    bool ok = true;
    for (Str line; ok && input_line(input, &line);) {
        if (!str_trim(line).n)
            continue;
        if (reader.ended)
            ok = fail_at(input->name, input->line,
                         "there is more after the end: give each profile as a file of its own");
        else if (profile->code_count == MOST_INSTRUCTIONS)
            ok = fail_at(input->name, input->line, "there are more than %d instructions",
                         MOST_INSTRUCTIONS);
        else if (!read_record(&reader, line) && !input->unterminated)
            ok = fail_at(input->name, input->line,
                         "'%.*s' is no line of a samples file, or is out of place",
                         STR_ARG(str_excerpt(line)));
    }
    buf_free(&reader.key);
    if (!ok || input->failed)
        return false;
    if (!reader.ended)
        return fail_as(REASON_CUT_OFF, input->name, input->line,
                       "there is no end line: the file looks cut off");
    return profile->sample_count || fail_as(REASON_EMPTY, input->name, 0, "there are no samples");
}

void profile_free(Profile *profile)
{
    groups_free(&profile->modules);
    groups_free(&profile->threads);
    groups_free(&profile->places);
    interner_free(&profile->names);
    free(profile->samples);
    free(profile->functions);
    free(profile->code);
    free(profile->regions);
}
