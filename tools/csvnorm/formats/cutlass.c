/* The CSV of the CUTLASS profiler, alone or after the prose that it prints first. */
#include "tools/csvnorm/formats/formats.h"
#include "tools/csvnorm/lines.h"

typedef struct {
    int provider, disposition, status, runtime_ms, gibps, a, b;
} Columns;

static const Alias aliases[] = {
    {"operation_kind", "function"},
    {"operation", "kernel"},
    {"provider", NULL},
    {"status", "run_status"},
    {"runtime", NULL},
    {"gb_s", NULL},
    {"flops", "counted_flops"},
    {"bytes", "counted_bytes"},
    {"batch_count", "batch"},
    {"side_mode", "side"},
    {"fill_mode", "uplo"},
    {"diag_type", "diag"},
    {NULL, NULL},
};

static void bind(Header *header, Str *renamed)
{
    const Names names = header->names;
    (void)renamed;
    *(Columns *)header->binding =
        (Columns){names_index(names, "provider"), names_index(names, "disposition"),
                  names_index(names, "status"),   names_index(names, "runtime"),
                  names_index(names, "gb_s"),     names_index(names, "a"),
                  names_index(names, "b")};
}

static bool opens(const Log *log, Str line)
{
    (void)log;
    return has_cell(line, "operationkind") && has_cell(line, "runtime");
}

static LineUse frame(Stream *stream, Str line)
{
    if (opens(NULL, line))
        return stream_take_header(stream, line, line);
    const Header *header = &stream->layout->header;
    const bool stump = stream->cut && is_digit(*line.p);
    return stump || is_plainly_row(header, line) || looks_like_row(header, line)
               ? stream_take_row(stream, line)
               : LINE_NOISE;
}

/* Of an operand such as "f32:column". */
static Str transposition(Str operand)
{
    str_cut(&operand, ':');
    return str_is_fold(operand, "column") || str_is_fold(operand, "n") ? STR("N")
           : str_is_fold(operand, "row") || str_is_fold(operand, "t")  ? STR("T")
                                                                       : STR("");
}

static bool read_row(Draft *draft, const Entry *entry)
{
    const Columns *at = entry->layout->header.binding;
    Str *cells = draft->cells;
    Row row;
    if (!entry_split(draft, entry, &row) || !mapping_fill(&entry->layout->mapping, draft, &row) ||
        !mapping_fill_scaled(draft, &row, at->runtime_ms, RESULT_TIME_US, 3, 1) ||
        !mapping_fill_scaled(draft, &row, at->gibps, RESULT_GBPS, 0, GIB_IN_GB))
        return false;
    Str a = row_text(&row, at->a);
    cells[RESULT_PRODUCER] = STR("cutlass");
    cells[RESULT_TRANS_A] = transposition(a);
    cells[RESULT_TRANS_B] = transposition(row_text(&row, at->b));
    draft_set(draft, RESULT_TYPE, str_cut(&a, ':'));
    draft_put(draft, (Slot){STR("impl"), RESULT_IMPL, ROLE_LOWER}, row_text(&row, at->provider));
    const Str disposition = row_text(&row, at->disposition), status = row_text(&row, at->status);
    if (str_is_fold(disposition, "incorrect") || str_is_fold(disposition, "failed"))
        cells[RESULT_STATUS] = STR("failed");
    else if (status.n && !str_is_fold(status, "success"))
        cells[RESULT_STATUS] = STR("invalid");
    draft_write(draft);
    return true;
}

static bool recognise(Input *input)
{
    return count_head_lines(input, opens, 1);
}

const Producer cutlass_profiler = {
    .format = {"cutlass", recognise, log_read},
    .opens = opens,
    .frame = frame,
    .bind = bind,
    .binding_size = sizeof(Columns),
    .aliases = aliases,
    .row = read_row,
};
