/* rocBLAS call logs: a command line for each call (ROCBLAS_LAYER=2), perhaps counted by uniq -c,
 * or a YAML line for each distinct call (ROCBLAS_LAYER=4). */
#include "lib/tables/work.h"
#include "tools/csvnorm/command.h"
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/lines.h"

static const char cut_off[] = "the call is incomplete: the file looks cut off";

static bool is_profile_line(const Log *log, Str line)
{
    (void)log;
    str_skip(&line, "- ");
    return str_starts(line, "{") && str_contains(line, "rocblas_function");
}

static bool is_call_line(const Log *log, Str line)
{
    BenchCommand command;
    int64_t count;
    (void)log;
    return command_parse(line, &command) && str_is(command.library, "rocblas") &&
           (!command.before.n || parse_int64(command.before, &count));
}

static bool opens(const Log *log, Str line)
{
    return is_profile_line(log, line) || (log_lists_calls(log) && is_call_line(log, line));
}

static LineUse frame(Stream *stream, Str line)
{
    static const Str starts[] = {STR_INIT("./rocblas-bench -"), STR_INIT("- { rocblas_function")};
    if (opens(stream->log, line))
        return stream_take_row(stream, line);
    for (size_t i = 0; stream->cut && i < COUNT_OF(starts); i++)
        if (str_equal(line, str_head(starts[i], line.n)))
            return stream_fail(stream, stream->line, cut_off);
    return LINE_NOISE;
}

static bool set_argument(Draft *draft, Str name, Str value)
{
    static const Alias aliases[] = {
        {"call_count", "calls"}, {"batch_count", "batch"}, {"a_type", "type"}};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        name = str_is(name, aliases[i].from) ? str_of(aliases[i].to) : name;
    if (!str_is(name, "rocblas_function"))
        return draft_set_named(draft, name, value);
    str_skip(&value, "rocblas_");
    const TypedName typed = split_precision(value, false);
    return draft_set(draft, RESULT_FUNCTION, typed.function) &&
           draft_set(draft, RESULT_TYPE, typed.type);
}

static bool fail_cut(const Draft *draft)
{
    return fail_at(draft->source, draft->line, "%s", cut_off);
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

static bool read_profile_line(Draft *draft, Str line)
{
    if (!str_ends(line, "}"))
        return fail_cut(draft);
    line.n--;
    str_cut(&line, '{');
    while (str_trim(line).n) {
        const Str name = str_trim(str_cut(&line, ':'));
        if (!set_argument(draft, name, take_value(&line)))
            return false;
    }
    return true;
}

static bool read_call_line(Draft *draft, const BenchCommand *command)
{
    if (!draft->cells[RESULT_TYPE].n)
        draft->cells[RESULT_TYPE] = STR("f32_r");
    for (Str options = command->options, name, value; command_next_option(&options, &name, &value);)
        if (!set_argument(draft, name, value))
            return false;
    return draft_set(draft, RESULT_CALLS, command->before);
}

/* For a last line with no line end: it has the routine's sizes, and ends in a value. */
static bool is_whole_call(const Str *cells, Str line)
{
    const Routine *routine = routine_find(cells[RESULT_FUNCTION], false);
    const unsigned needs = routine ? routine->needs : 0;
    Str last = line;
    while (line.n)
        last = str_word(&line);
    const bool m = cells[RESULT_M].n, n = cells[RESULT_N].n;
    return (needs & NEEDS_M ? m && n : m || n) && (cells[RESULT_K].n || !(needs & NEEDS_K)) &&
           (*last.p != '-' || (last.n > 1 && is_digit(last.p[1])));
}

static bool read_row(Draft *draft, const Entry *entry)
{
    BenchCommand command;
    Str *cells = draft->cells;
    cells[RESULT_PRODUCER] = cells[RESULT_IMPL] = STR("rocblas");
    cells[RESULT_CALLS] = STR("1");
    const bool is_call =
        !is_profile_line(NULL, entry->text) && command_parse(entry->text, &command);
    if (!(is_call ? read_call_line(draft, &command) : read_profile_line(draft, entry->text)))
        return false;
    if (entry->cut && is_call && !is_whole_call(cells, entry->text))
        return fail_cut(draft);
    if (!cells[RESULT_N].n) {
        cells[RESULT_N] = cells[RESULT_M];
        cells[RESULT_M] = STR("");
    }
    draft_write(draft);
    return true;
}

/* Commands that each met an error are a failed sweep, not a list of calls. */
static bool recognise(Input *input)
{
    if (count_head_lines(input, is_profile_line, 1))
        return true;
    const size_t calls = count_head_lines(input, is_call_line, SIZE_MAX);
    return calls && count_head_lines(input, is_complaint, calls) < calls;
}

const Producer rocblas_calls = {
    .format = {"rocblas-calls", recognise, log_read_calls},
    .opens = opens,
    .frame = frame,
    .row = read_row,
};
