#include "lib/csv/binder.h"

#include "lib/base/units.h"

#include <stdio.h>

/* The column called `stem` and then a unit, as start_us is. */
static BoundField find_timed(Names names, Str stem)
{
    static const char *const spellings[] = {"ns",   "us",   "ms",  "s",  "nsec",
                                            "usec", "msec", "sec", "µs", "μs"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        char name[80];
        snprintf(name, sizeof name, "%.*s_%s", STR_ARG(stem), spellings[i]);
        const int column = names_index(names, name);
        if (column != NO_COLUMN)
            return (BoundField){column, time_unit_named(str_of(spellings[i]))->places, NULL};
    }
    return (BoundField){names_find(names, stem), -1, NULL};
}

static BoundField find(const ColumnSpec *spec, Names names)
{
    BoundField found = {NO_COLUMN, -1, NULL};
    if (spec->flags & TIMED)
        for (Str rest = str_of(spec->names); rest.n && found.column == NO_COLUMN;)
            found = find_timed(names, str_word(&rest));
    else
        found.column = names_any(names, spec->names);
    found.text = spec->text;
    return found;
}

size_t columns_found(ColumnSpecs specs, Names names)
{
    size_t count = 0;
    for (const ColumnSpec *spec = specs.each; spec < specs.each + specs.count; spec++) {
        const bool found = find(spec, names).column != NO_COLUMN;
        if (!found && spec->flags & REQUIRED)
            return 0;
        count += found;
    }
    return count;
}

Names columns_bind(ColumnSpecs specs, Names names, BoundField *fields, size_t field_count,
                   Arena *memory)
{
    Str *passed = arena_allocate(memory, names.count * sizeof *passed);
    memcpy(passed, names.name, names.count * sizeof *passed);
    for (size_t i = 0; i < field_count; i++)
        fields[i] = (BoundField){NO_COLUMN, -1, NULL};
    for (const ColumnSpec *spec = specs.each; spec < specs.each + specs.count; spec++) {
        const BoundField found = find(spec, names);
        if (found.column == NO_COLUMN ||
            (spec->field >= 0 && fields[spec->field].column != NO_COLUMN))
            continue;
        if (spec->field >= 0)
            fields[spec->field] = found;
        if (spec->flags & SHARED)
            continue;
        if (spec->field != PASSED_ON && !(spec->flags & KEPT))
            passed[found.column] = STR("");
        else if (spec->text)
            passed[found.column] = str_of(spec->text);
    }
    return (Names){passed, names.count};
}
