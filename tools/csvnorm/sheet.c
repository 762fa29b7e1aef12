#include "tools/csvnorm/sheet.h"

#include "lib/io/blocks.h"

enum { SHEET_COLUMNS = COLUMN_LIMIT + 2 * RESULT_COLUMNS };

void sheet_open(Sheet *sheet, Writer *writer, bool several_inputs)
{
    *sheet = (Sheet){
        .writer = writer, .function = STR(""), .type = STR(""), .several_inputs = several_inputs};
    sheet->blank = reallocate(NULL, SHEET_COLUMNS, sizeof(Str));
    sheet->drafts = allocate_aligned(thread_count(), sizeof *sheet->drafts);
    for (size_t i = 0; i < thread_count(); i++)
        sheet->drafts[i] = (Draft){.sheet = sheet,
                                   .worker = i,
                                   .cells = reallocate(NULL, SHEET_COLUMNS, sizeof(Str)),
                                   .starts = reallocate(NULL, CSV_STARTS, sizeof(uint32_t)),
                                   .spare = reallocate(NULL, SHEET_COLUMNS, sizeof(Figure))};
}

void sheet_close(Sheet *sheet)
{
    for (size_t i = 0; i < thread_count(); i++) {
        Draft *draft = &sheet->drafts[i];
        free(draft->cells);
        free(draft->starts);
        free(draft->spare);
        buf_free(&draft->scratch);
        buf_free(&draft->extra);
        buf_free(&draft->name);
        buf_free(&draft->value);
    }
    free(sheet->drafts);
    free(sheet->blank);
    interner_free(&sheet->names);
}

static int add_column(Sheet *sheet, Str name)
{
    const uint32_t index = intern(&sheet->names, name);
    sheet->blank[index] = STR("");
    return (int)index;
}

bool sheet_admit(Sheet *sheet, SheetKind kind, const char *source)
{
    if (sheet->fixed)
        return kind == sheet->kind ||
               fail_at(source, 0, "is %s, unlike the files before it: give it to csvnorm alone",
                       kind == SHEET_PLAIN ? "a table but no benchmark log" : "a benchmark log");
    interner_free(&sheet->names);
    sheet->names = (Interner){0};
    sheet->kind = kind;
    sheet->has_extra = kind == SHEET_RESULTS || sheet->several_inputs;
    for (size_t i = 0; kind == SHEET_RESULTS && i < RESULT_COLUMNS; i++)
        add_column(sheet, result_columns[i]);
    return true;
}

static const Role result_roles[RESULT_COLUMNS] = {
    [RESULT_LINE] = ROLE_WHOLE,      [RESULT_FUNCTION] = ROLE_LOWER, [RESULT_TYPE] = ROLE_TYPE,
    [RESULT_M] = ROLE_WHOLE,         [RESULT_N] = ROLE_WHOLE,        [RESULT_K] = ROLE_WHOLE,
    [RESULT_BATCH] = ROLE_WHOLE,     [RESULT_UPLO] = ROLE_LETTER,    [RESULT_TRANS_A] = ROLE_LETTER,
    [RESULT_TRANS_B] = ROLE_LETTER,  [RESULT_SIDE] = ROLE_LETTER,    [RESULT_DIAG] = ROLE_LETTER,
    [RESULT_CALLS] = ROLE_WHOLE,     [RESULT_GFLOPS] = ROLE_MEASURE, [RESULT_GBPS] = ROLE_MEASURE,
    [RESULT_TIME_US] = ROLE_MEASURE, [RESULT_ERROR] = ROLE_ERROR,    [RESULT_STATUS] = ROLE_LOWER,
};

Slot result_slot(ResultColumn column)
{
    return (Slot){result_columns[column], (int)column, result_roles[column]};
}

Slot sheet_slot(Sheet *sheet, Str name)
{
    if (sheet->has_extra && str_is(name, "extra"))
        return (Slot){name, NO_COLUMN, ROLE_EXTRA};
    const uint32_t known = intern_find(&sheet->names, name);
    int index = known == NOT_INTERNED ? NO_COLUMN : (int)known;
    if (sheet->kind == SHEET_RESULTS && index == NO_COLUMN)
        index = names_find(NAMES(result_columns), name);
    if (sheet->kind == SHEET_RESULTS && index != NO_COLUMN && index < RESULT_COLUMNS)
        return result_slot((ResultColumn)index);
    if (index == NO_COLUMN && !sheet->fixed && sheet->names.count < SHEET_COLUMNS - 1)
        index = add_column(sheet, name);
    return (Slot){name, index, ROLE_OTHER};
}

void sheet_fix(Sheet *sheet)
{
    if (sheet->fixed)
        return;
    if (sheet->has_extra)
        add_column(sheet, STR("extra"));
    if (sheet->kind == SHEET_RESULTS)
        writer_prefer(sheet->writer, "function,type,impl,m,n,k,batch,calls,time_us,gflops,gbps,"
                                     "status,error,uplo,trans_a,trans_b,side,diag");
    writer_columns(sheet->writer, (Names){sheet->names.keys, sheet->names.count});
    sheet->fixed = true;
}
