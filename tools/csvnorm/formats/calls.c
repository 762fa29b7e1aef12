/* The call logs of rocBLAS and hipBLASLt: a command line for each call (ROCBLAS_LAYER=2,
 * HIPBLASLT_LOG_MASK=32), perhaps counted by uniq -c; or a YAML line for each distinct call
 * (ROCBLAS_LAYER=4, HIPBLASLT_LOG_MASK=64). */
#include "tools/csvnorm/formats/command.h"
#include "tools/csvnorm/formats/formats.h"

static bool is_yaml(Str line)
{
    str_skip(&line, "- ");
    return str_starts(line, "{");
}

static unsigned signs_of(Str line, const char *library, const char *key)
{
    BenchCommand command;
    int64_t count;
    if (is_yaml(line))
        return str_contains(line, key) ? OPENS | OPENS_CALLS : 0;
    return command_parse(line, &command) && str_is(command.library, library) &&
                   (!command.before.n || parse_int64(command.before, &count))
               ? OPENS_CALLS
               : 0;
}

static unsigned opens_rocblas(Str line)
{
    return signs_of(line, "rocblas", "rocblas_function");
}

static unsigned opens_hipblaslt(Str line)
{
    return signs_of(line, "hipblaslt", "function: matmul,");
}

static LineUse frame(Stream *stream, Str line)
{
    if (stream->producer->opens(line) & (stream->lists_calls ? OPENS_CALLS : OPENS))
        return stream_take_row(stream, line);
    for (const char *const *clue = stream->producer->clues; stream->cut && *clue; clue++)
        if (str_equal(line, str_head(str_of(*clue), line.n)))
            return stream_fail_torn(stream);
    const bool is_end = str_contains(line, "call_count: ") ||
                        (str_contains(line, " -n ") && str_contains(line, " --") &&
                         find_fold(line, "-bench") == line.n);
    return is_end && stream_below_prose(stream) ? stream_fail_torn(stream) : LINE_NOISE;
}

static bool set_argument(Worker *worker, Str name, Str value, Str *b_type)
{
    static const char *const aliases[][2] = {
        {"call_count", "calls"}, {"batch_count", "batch"}, {"a_type", "type"}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        name = str_is(name, aliases[i][0]) ? str_of(aliases[i][1]) : name;
    *b_type = str_is(name, "b_type") ? value : *b_type;
    if (!str_is(name, "rocblas_function"))
        return cell_set_named(worker, name, str_is(value, "matmul") ? STR("gemm") : value);
    str_skip(&value, "rocblas_");
    const TypedName typed = split_precision(value, false);
    return cell_put(worker, RESULT_FUNCTION, typed.function) &&
           cell_put(worker, RESULT_TYPE, typed.type);
}

/* The value ends at the first comma outside quotes and parentheses. */
static Str take_value(Str *rest)
{
    *rest = str_trim(*rest);
    const char first = (char)(rest->n ? *rest->p : ' ');
    if (first != '"' && first != '\'' && first != '(')
        return str_trim(str_cut(rest, ','));
    const Str whole = *rest;
    *rest = str_from(*rest, 1);
    const Str inside = str_cut(rest, (char)(first == '(' ? ')' : first));
    str_cut(rest, ',');
    return first == '(' ? str_head(whole, inside.n + 2) : inside;
}

static bool read_yaml(Worker *worker, const Entry *entry, Str *b_type)
{
    Str line = entry->text;
    if (!str_ends(line, "}"))
        return fail_torn(worker->source, worker->line, entry->cut);
    line.n--;
    str_cut(&line, '{');
    while (str_trim(line).n) {
        const Str name = str_trim(str_cut(&line, ':'));
        if (!set_argument(worker, name, take_value(&line), b_type))
            return false;
    }
    return true;
}

/* A call whose line has no end must have the routine's sizes, and end in a value. */
static bool read_command(Worker *worker, const Entry *entry, const BenchCommand *command,
                         Str *b_type)
{
    const Str *cells = worker->cells;
    Str options = command->options, name, value = STR("");
    bool whole = !has_message(options);
    while (whole && command_next_option(&options, &name, &value))
        if (!set_argument(worker, name, value, b_type))
            return false;
    const Routine *routine = entry->cut ? routine_find(cells[RESULT_FUNCTION], false) : NULL;
    const unsigned needs = routine ? routine->needs : 0;
    const bool m = cells[RESULT_M].n, n = cells[RESULT_N].n;
    if (entry->cut)
        whole &= (needs & NEEDS_M ? m && n : m || n) && (cells[RESULT_K].n || !(needs & NEEDS_K)) &&
                 value.p + value.n == command->options.p + command->options.n &&
                 !str_is(value, "-");
    return whole ? cell_set_named(worker, STR("calls"), command->before)
                 : fail_torn(worker->source, worker->line, entry->cut);
}

static bool read_row(Worker *worker, const Entry *entry)
{
    BenchCommand command;
    Str *cells = worker->cells, b_type = STR("");
    const bool is_command = !is_yaml(entry->text) && command_parse(entry->text, &command);
    const bool is_lt = str_is(cells[RESULT_PRODUCER], "hipblaslt");
    cells[RESULT_IMPL] = cells[RESULT_PRODUCER];
    cells[RESULT_CALLS] = STR("1");
    cells[RESULT_FUNCTION] = is_lt ? STR("gemm") : cells[RESULT_FUNCTION];
    if (is_command && !cells[RESULT_TYPE].n)
        cells[RESULT_TYPE] = is_lt ? STR("f16_r") : STR("f32_r");
    if (!(is_command ? read_command(worker, entry, &command, &b_type)
                     : read_yaml(worker, entry, &b_type)))
        return false;
    settle_ex_type(&cells[RESULT_FUNCTION], &cells[RESULT_TYPE], b_type);
    if (!cells[RESULT_N].n) {
        cells[RESULT_N] = cells[RESULT_M];
        cells[RESULT_M] = STR("");
    }
    return worker_write(worker);
}

const Producer rocblas_calls = {
    .name = "rocblas-calls",
    .program = STR_INIT("rocblas"),
    .clues = (const char *const[]){"./rocblas-bench -", "- { rocblas_function", "rocblas", NULL},
    .opens = opens_rocblas,
    .frame = frame,
    .row = read_row,
};

const Producer hipblaslt_calls = {
    .name = "hipblaslt-calls",
    .program = STR_INIT("hipblaslt"),
    .clues = (const char *const[]){"hipblaslt-bench -", "- { function: matmul,", "matmul", NULL},
    .opens = opens_hipblaslt,
    .frame = frame,
    .row = read_row,
};
