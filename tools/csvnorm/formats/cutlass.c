/* The CUTLASS profiler: its CSV, or else the block of text that it prints for each result. */
#include "tools/csvnorm/formats/command.h"
#include "tools/csvnorm/formats/formats.h"

enum { PROVIDER = OWN_FIELD, DISPOSITION, RUN_STATUS, OPERAND_A, OPERAND_B };

static const ColumnSpec specs[] = {
    {RESULT_FUNCTION, "operation_kind", REQUIRED, NULL},
    {RESULT_TIME_US, "runtime", OPTIONAL, "ms"},
    {RESULT_GBPS, "gb_s memory", OPTIONAL, "GiB"},
    {RESULT_GFLOPS, "gflops math", OPTIONAL, NULL},
    {RESULT_BATCH, "batch_count", OPTIONAL, NULL},
    {RESULT_SIDE, "side_mode", OPTIONAL, NULL},
    {RESULT_UPLO, "fill_mode", OPTIONAL, NULL},
    {RESULT_DIAG, "diag_type", OPTIONAL, NULL},
    {PROVIDER, "provider", OPTIONAL, NULL},
    {DISPOSITION, "disposition", SHARED, NULL},
    {RUN_STATUS, "status", KEPT, "run_status"},
    {OPERAND_A, "a activation", SHARED, NULL},
    {OPERAND_B, "b", SHARED, NULL},
    {PASSED_ON, "operation", OPTIONAL, "kernel"},
    {PASSED_ON, "flops", OPTIONAL, "counted_flops"},
    {PASSED_ON, "bytes", OPTIONAL, "counted_bytes"},
};

/* The labels of a block. The first opens it. */
static const char *const clues[] = {
    "Problem ID:",  "Provider:",  "OperationKind:", "Operation:", "Status:",
    "Disposition:", "Arguments:", "Bytes:",         "FLOPs:",     "FLOPs/Byte:",
    "Runtime:",     "Memory:",    "Math:",          "Problem,",   NULL};

static bool is_header(Str line)
{
    return has_cell(line, "operationkind") && has_cell(line, "runtime");
}

static unsigned opens(Str line)
{
    return is_header(line) || str_starts(line, "OperationKind: ") ? OPENS
           : str_starts(line, "Problem ID: ")                     ? OPENS_PART
                                                                  : 0;
}

/* Blocks wait in the text of the stream, each as its line and its pairs, until it is clear that no
 * CSV repeats them. One with no operation is no result. */
static bool finish(Stream *stream)
{
    for (Str blocks = buf_str(&stream->text); blocks.n;) {
        Str pairs = str_cut(&blocks, '\n');
        int64_t line = 0;
        parse_int64(str_cut(&pairs, ';'), &line);
        if (str_contains(pairs, "OperationKind=") &&
            stream_take_pairs(stream, pairs, (uint64_t)line) == LINE_BAD)
            return false;
    }
    stream->text.n = 0;
    return true;
}

static LineUse take_block_line(Stream *stream, Str line)
{
    Buf *text = &stream->text;
    Str value = line, name;
    size_t label = 0;
    while (clues[label] && !labelled(line, clues[label], &value))
        label++;
    if (!clues[label] && (!stream->mark || (has_prose(line) && *line.p != '-')))
        return LINE_NOISE;
    stream->mark = str_ends(line, "\\"); /* the arguments go on */
    if (label == 0) {
        buf_printf(text, "%s%llu", text->n ? "\n" : "", (unsigned long long)stream->line);
        extra_add(text, STR("Problem"), value);
    } else if (!text->n) {
        return LINE_NOISE;
    } else if (str_starts(value, "--")) {
        for (Str options = value; command_next_option(&options, &name, &line);)
            extra_add(text, name, line);
    } else if (!clues[label]) {
        return stream_fail_torn(stream);
    } else {

        extra_add(text, str_head(line, strlen(clues[label]) - 1),
                  value.n && is_letter(*value.p) ? value : first_word(value));
    }
    stream_warn_if_cut(stream);
    return str_starts(value, "Error") ? LINE_NOTED : stream_check(stream, value);
}

static LineUse frame(Stream *stream, Str line)
{
    if (is_header(line)) {
        stream->text.n = 0;
        return stream_take_header(stream, line, line, 0);
    }
    const Header *header = stream->header ? &stream->header->header : NULL;
    if (header && ((stream->cut && is_digit(*line.p)) || is_plainly_row(header, line) ||
                   looks_like_row(header, line)))
        return stream_take_row(stream, line);
    return take_block_line(stream, line);
}

/* Of an operand such as "f32:column". */
static Str transposition(Str operand)
{
    str_cut(&operand, ':');
    return str_is_fold(operand, "column") || str_is_fold(operand, "n") ? STR("N")
           : str_is_fold(operand, "row") || str_is_fold(operand, "t")  ? STR("T")
                                                                       : STR("");
}

static bool read_row(Worker *worker, const Entry *entry)
{
    Str *cells = worker->cells;
    Row row;
    if (!entry_fill(worker, entry, &row))
        return false;
    Str a = row_text(&row, entry_column(entry, OPERAND_A));
    cells[RESULT_TRANS_A] = transposition(a);
    cells[RESULT_TRANS_B] = transposition(row_text(&row, entry_column(entry, OPERAND_B)));
    cell_put(worker, RESULT_TYPE, str_cut(&a, ':'));
    cell_put_lower(worker, RESULT_IMPL, row_text(&row, entry_column(entry, PROVIDER)));
    const Str disposition = row_text(&row, entry_column(entry, DISPOSITION)),
              status = row_text(&row, entry_column(entry, RUN_STATUS));
    if (str_is_fold(disposition, "incorrect") || str_is_fold(disposition, "failed"))
        cells[RESULT_STATUS] = STR("failed");
    else if ((status.n && !str_is_fold(status, "success")) ||
             entry_column(entry, RESULT_TIME_US) == NO_COLUMN)
        cells[RESULT_STATUS] = STR("invalid");
    return worker_write(worker);
}

const Producer cutlass_profiler = {
    .name = "cutlass",
    .program = STR_INIT("cutlass"),
    .clues = clues,
    .opens = opens,
    .frame = frame,
    .finish = finish,
    .dialect = {COLUMN_SPECS(specs), "device " SHAPE_COLUMNS, NULL, NULL},
    .row = read_row,
};
