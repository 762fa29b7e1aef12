#include "lib/tables/machine.h"

#include "lib/csv/table.h"

const char *const level_names[LEVELS] = {"L1", "L2", "L3", "memory"};

typedef struct {
    int function, type, level, threads, gflops, gbps, status;
} PeakColumns;

static bool bind_peaks(void *job, Header *header)
{
    (void)job;
    const Names names = header->names;
    *(PeakColumns *)header->binding = (PeakColumns){
        names_index(names, "function"), names_index(names, "type"),   names_index(names, "level"),
        names_index(names, "threads"),  names_index(names, "gflops"), names_index(names, "gbps"),
        names_index(names, "status")};
    return true;
}

static bool read_level(const Row *row, int column, Level *level)
{
    const Str cell = row_text(row, column);
    for (*level = LEVEL_L1; *level < LEVEL_MEMORY; ++*level)
        if (str_is_fold(cell, level_names[*level]))
            return true;
    return !cell.n || str_is_fold(cell, level_names[LEVEL_MEMORY]) ||
           row_reject(row, column, "but the levels are L1, L2, L3 and memory") != CELL_BAD;
}

static bool read_peak(Machine *machine, const Row *row)
{
    const PeakColumns *at = row->header->binding;
    const Str function = row_text(row, at->function), status = row_text(row, at->status);
    if (!str_starts_fold(function, "peak_") || (status.n && !str_is_fold(status, "ok")))
        return true;
    Peak peak = {.compute = str_is_fold(function, "peak_fma"),
                 .type = type_find(row_text(row, at->type))};
    if ((!peak.compute && !read_level(row, at->level, &peak.level)) ||
        row_int64(row, at->threads, &peak.threads) == CELL_BAD ||
        row_double(row, peak.compute ? at->gflops : at->gbps, &peak.rate) == CELL_BAD)
        return false;
    if (peak.rate > 0) {
        RESERVE(machine->peaks, machine->capacity, machine->count + 1);
        machine->peaks[machine->count++] = peak;
    }
    return true;
}

static bool read_peaks(void *job, const Row *rows, size_t count, size_t worker)
{
    (void)worker;
    for (size_t i = 0; i < count; i++)
        if (!read_peak(job, &rows[i]))
            return false;
    return true;
}

bool machine_read(Machine *machine, const char *path)
{
    static const TableReader reader = {.bind = bind_peaks,
                                       .binding_size = sizeof(PeakColumns),
                                       .rows = read_peaks,
                                       .in_order = true};
    Input input;
    bool ok = input_open(&input, path) && table_read(&input, &reader, machine);
    if (ok && !machine->count)
        ok = fail_at(input.name, 0, "holds no peak rates: make a machine file with kbench -f peak");
    input_close(&input);
    return ok;
}

void machine_free(Machine *machine)
{
    free(machine->peaks);
    *machine = (Machine){0};
}

static bool same_arithmetic(const ElementType *peak, const ElementType *wanted)
{
    return !peak || !wanted || strncmp(peak->name, wanted->name, strcspn(peak->name, "_") + 1) == 0;
}

static bool is_better(const Peak *peak, const Peak *best, int64_t threads)
{
    if (peak->threads == best->threads)
        return peak->rate > best->rate;
    const bool both_suffice = threads > 0 && peak->threads >= threads && best->threads >= threads;
    return both_suffice == (peak->threads < best->threads);
}

static double best_rate(const Machine *machine, Peak wanted)
{
    const Peak *best = NULL;
    for (size_t i = 0; i < machine->count; i++) {
        const Peak *peak = &machine->peaks[i];
        const bool fits = peak->compute == wanted.compute &&
                          (peak->compute ? same_arithmetic(peak->type, wanted.type)
                                         : peak->level == wanted.level);
        if (fits && (!best || is_better(peak, best, wanted.threads)))
            best = peak;
    }
    return best ? best->rate : 0;
}

double machine_gflops(const Machine *machine, const ElementType *type, int64_t threads)
{
    return best_rate(machine, (Peak){.compute = true, .type = type, .threads = threads});
}

double machine_gbps(const Machine *machine, Level level, int64_t threads)
{
    return best_rate(machine, (Peak){.level = level, .threads = threads});
}
