#include "lib/cli/shaping.h"

static void add_tag_columns(Shaping *shaping, Names given)
{
    const Common *common = shaping->common;
    Str *names =
        arena_allocate(&shaping->memory, (given.count + common->tag_count) * sizeof *names);
    const bool extra_last = given.count && str_is(given.name[given.count - 1], "extra");
    size_t count = shaping->tags_at = given.count - extra_last;
    for (size_t i = 0; i < count; i++)
        names[i] = arena_copy(&shaping->memory, given.name[i]);
    shaping->tag_columns = arena_allocate(&shaping->memory, common->tag_count * sizeof(size_t));
    for (size_t i = 0; i < common->tag_count; i++) {
        const int column = names_find((Names){names, count}, common->tags[i].key);
        shaping->tag_columns[i] = column == NO_COLUMN ? count : (size_t)column;
        if (column == NO_COLUMN)
            names[count++] = common->tags[i].key;
    }
    if (extra_last)
        names[count++] = STR("extra");
    shaping->given_count = given.count;
    shaping->tagged = (Names){names, count};
}

/* All columns, with those of the comma-separated `preferred` first. */
static void place_all(Shaping *shaping, Place *places, const char *preferred)
{
    const Names tagged = shaping->tagged;
    bool *placed = allocate(tagged.count, sizeof *placed);
    for (Str rest = str_of(preferred ? preferred : ""); rest.n;) {
        const int index = names_find(tagged, str_cut(&rest, ','));
        if (index != NO_COLUMN && !placed[index]) {
            placed[index] = true;
            *places++ = (Place){.index = index};
        }
    }
    for (size_t i = 0; i < tagged.count; i++)
        if (!placed[i])
            *places++ = (Place){.index = (int)i};
    free(placed);
}

static void place_columns(Shaping *shaping, const char *preferred)
{
    const size_t shown = shaping->column_count ? shaping->column_count : shaping->tagged.count;
    const size_t count = shaping->key_count + shown;
    Place *places = shaping->places = arena_allocate(&shaping->memory, count * sizeof *places);
    shaping->keys = arena_allocate(&shaping->memory, shaping->key_count * sizeof *shaping->keys);
    for (size_t i = 0; i < shaping->key_count; i++) {
        shaping->keys[i] = (SortKey){i, str_skip(&shaping->sort[i].name, "-")};
        places[i] = place_of(&shaping->sort[i], shaping->tagged);
    }
    for (size_t i = 0; i < shaping->column_count; i++)
        places[shaping->key_count + i] = place_of(&shaping->columns[i], shaping->tagged);
    if (!shaping->column_count)
        place_all(shaping, places + shaping->key_count, preferred);
    Str *names = arena_allocate(&shaping->memory, count * sizeof *names);
    for (size_t i = 0; i < count; i++) {
        const bool direct = places[i].index != NO_COLUMN && !places[i].in_extra;
        names[i] = direct || !places[i].wanted ? shaping->tagged.name[places[i].index]
                                               : places[i].wanted->name;
    }
    shaping->names = (Names){names, count};
}

void shaping_start(Shaping *shaping, const Common *common, Names given, const char *preferred)
{
    *shaping = (Shaping){.common = common};
    add_tag_columns(shaping, given);
    shaping->names = shaping->tagged;
    shaping->where_places = where_place(&common->where, shaping->tagged, &shaping->memory);
    if (common->sort)
        shaping->sort = wanted_list(str_of(common->sort), "--sort", &shaping->key_count);
    if (common->columns)
        shaping->columns =
            wanted_list(str_of(common->columns), "--columns", &shaping->column_count);
    if (common->sort || common->columns || preferred)
        place_columns(shaping, preferred);
    if (names_index(shaping->tagged, "extra") == NO_COLUMN && !shaping_check(shaping))
        die_reported();
}

static const Str *apply_tags(const Shaping *shaping, ShapingSpace *space, const Str *cells)
{
    const Common *common = shaping->common;
    if (!space->tagged)
        space->tagged = allocate(shaping->tagged.count, sizeof(Str));
    memcpy(space->tagged, cells, shaping->tags_at * sizeof *cells);
    if (shaping->tags_at < shaping->given_count)
        space->tagged[shaping->tagged.count - 1] = cells[shaping->tags_at];
    for (size_t i = 0; i < common->tag_count; i++)
        space->tagged[shaping->tag_columns[i]] = common->tags[i].value;
    return space->tagged;
}

const Str *shaping_apply(const Shaping *shaping, ShapingSpace *space, const Str *cells)
{
    const Where *where = &shaping->common->where;
    if (shaping->common->tag_count)
        cells = apply_tags(shaping, space, cells);
    const bool kept = !where->count ||
                      where_keeps_cells(where, shaping->where_places, cells, &space->where_scratch);
    if (!shaping->places)
        return kept ? cells : NULL;
    if (!space->shaped) {
        space->shaped = allocate(shaping->names.count, sizeof(Str));
        space->scratch = allocate(shaping->names.count, sizeof(Buf));
    }
    /* Also for a dropped row, which may be the only one to show that a key in `extra` exists. */
    for (size_t i = 0; i < shaping->names.count; i++) {
        const Place place = shaping->places[i];
        space->shaped[i] = place_value(place, cells[place.index], &space->scratch[i]);
    }
    return kept ? space->shaped : NULL;
}

bool shaping_check(const Shaping *shaping)
{
    bool ok = where_check(&shaping->common->where, shaping->tagged);
    for (size_t i = 0; i < shaping->key_count; i++)
        ok &= wanted_check(&shaping->sort[i], shaping->tagged);
    for (size_t i = 0; i < shaping->column_count; i++)
        ok &= wanted_check(&shaping->columns[i], shaping->tagged);
    return ok;
}

void shaping_space_free(const Shaping *shaping, ShapingSpace *space)
{
    for (size_t i = 0; space->scratch && i < shaping->names.count; i++)
        buf_free(&space->scratch[i]);
    free(space->scratch);
    free(space->shaped);
    free(space->tagged);
    buf_free(&space->where_scratch);
}

void shaping_free(Shaping *shaping)
{
    free(shaping->sort);
    free(shaping->columns);
    arena_free(&shaping->memory);
}
