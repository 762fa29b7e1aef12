#include "tools/loopfilt/readers.h"

#include "lib/csv/table.h"
#include "tools/loopfilt/convert.h"

static const Dialect *const dialects[] = {&maqao_lprof,    &maqao_expert,   &maqao_index,
                                          &advisor_survey, &vtune_hotspots, &own_loops};

const Dialect *dialect_of(const Header *header)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->is_header(header))
            return dialects[i];
    return NULL;
}

static bool is_header(const Header *candidate, const Header *current)
{
    (void)current;
    return dialect_of(candidate) != NULL;
}

static bool bind(void *job, Header *header)
{
    return stream_bind(job, dialect_of(header), header);
}

static bool rows(void *job, const Row *batch, size_t count, size_t worker)
{
    return convert_rows(job, batch, count, worker);
}

static bool commit(void *job, size_t worker)
{
    stream_commit(job, worker);
    return true;
}

static bool is_furniture(void *job, const Header *header, Str line)
{
    (void)job;
    const Binding *binding = header->binding;
    return binding->dialect->is_furniture && binding->dialect->is_furniture(header, line);
}

/* One reader serves all dialects, since tables of several may be joined with cat. */
static bool read_delimited(Input *input, void *job)
{
    static const TableReader reader = {.is_header = is_header,
                                       .bind = bind,
                                       .binding_size = sizeof(Binding),
                                       .rows = rows,
                                       .commit = commit,
                                       .is_furniture = is_furniture};
    return table_read(input, &reader, job);
}

static const Dialect *first_dialect(const Input *input)
{
    Header header;
    if (!table_peek(input, is_header, &header))
        return NULL;
    const Dialect *dialect = dialect_of(&header);
    header_free(&header);
    return dialect;
}

static bool is_maqao(Input *input)
{
    const Dialect *dialect = first_dialect(input);
    return dialect == &maqao_index || dialect == &maqao_expert || dialect == &maqao_lprof;
}

static bool is_own(Input *input)
{
    return first_dialect(input) == &own_loops;
}

static bool is_advisor(Input *input)
{
    return first_dialect(input) == &advisor_survey;
}

static bool is_vtune(Input *input)
{
    return first_dialect(input) == &vtune_hotspots;
}

static const Format *const formats[] = {
    &maqao_html,
    &perf_report,
    &perf_samples,
    &gprof_flat,
    &(const Format){"maqao-table", is_maqao, read_delimited},
    &(const Format){"loops", is_own, read_delimited},
    &(const Format){"advisor", is_advisor, read_delimited},
    &(const Format){"vtune", is_vtune, read_delimited},
    &maqao_other,
};

const Formats loop_formats = {
    formats, COUNT_OF(formats),
    "MAQAO's loop tables, perf report --stdio, gprof's flat profile, VTune's hotspots CSV, "
    "Advisor's survey CSV and its own CSV"};

bool loops_read_path(Stream *stream, const char *path)
{
    if (formats_read_path(&loop_formats, path, stream))
        return true;
    if (stream->ranking)
        ranking_discard(stream->ranking);
    writer_discard(stream->writer);
    return false;
}
