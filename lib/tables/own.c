#include "lib/tables/own.h"

typedef struct {
    bool varies, measured;
    int64_t newest;                         /* the last run that has it */
    size_t values, in_new, in_old, in_both; /* distinct values; new is the newest run */
} Column;

typedef struct {
    uint32_t column;
    DateSpan runs;
} Value;

/* Rows of one run that agree in all but their own columns. */
typedef struct {
    size_t cases;
} Kin;

/* One column among a Kin. */
typedef struct {
    uint32_t kin, column;
    size_t cases;
    Str first;
} Habit;

typedef struct {
    Groups columns, values, kins, habits;
    Buf key;
} Evidence;

/* People choose 0.125 and 1e-6, while instruments give 61.27 and 2.1e-17. */
static bool looks_measured(Str text)
{
    Decimal value;
    if (!decimal_parse(text, &value) || value.exponent >= 0)
        return false;
    const Wide digits = value.digits < 0 ? -value.digits : value.digits;
    return digits >= 1000 || (digits >= 10 && value.exponent < -6);
}

static uint32_t note_value(Evidence *evidence, Str name, Str text, DateSpan runs)
{
    const size_t known_columns = evidence->columns.keys.count, known = evidence->values.keys.count;
    const uint32_t id = groups_id(&evidence->columns, name);
    Column *column = groups_totals(&evidence->columns, id);
    column->measured |= looks_measured(text);
    column->newest = id == known_columns || runs.last > column->newest ? runs.last : column->newest;
    buf_set(&evidence->key, (Str){(const char *)&id, sizeof id});
    buf_add(&evidence->key, text);
    Value *value = groups_at(&evidence->values, buf_str(&evidence->key));
    *value = (Value){id, evidence->values.keys.count > known ? runs : span_both(value->runs, runs)};
    return id;
}

static uint32_t join_kin(Evidence *evidence, const CaseKey *parts, bool is_new, int64_t date)
{
    const int64_t run[] = {is_new, date};
    buf_set(&evidence->key, (Str){(const char *)run, sizeof run});
    case_key_write(&evidence->key, parts, ~TRAIT(TRAIT_OWN));
    const uint32_t id = groups_id(&evidence->kins, buf_str(&evidence->key));
    ((Kin *)groups_totals(&evidence->kins, id))->cases++;
    return id;
}

static void note_habit(Evidence *evidence, uint32_t kin, uint32_t column, Str text)
{
    const uint32_t key[] = {kin, column};
    Habit *habit = groups_at(&evidence->habits, (Str){(const char *)key, sizeof key});
    if (!habit->cases)
        *habit = (Habit){kin, column, 0, text};
    habit->cases++;
    ((Column *)groups_totals(&evidence->columns, column))->varies |= !str_equal(habit->first, text);
}

/* Two sides are two runs. Otherwise each date is one. */
static void weigh_side(Evidence *evidence, const Cases *cases, bool is_new, bool by_date)
{
    CaseKey parts;
    for (size_t i = 0; i < cases->cases.keys.count; i++) {
        case_key_read(cases->cases.keys.keys[i], &parts);
        const DateSpan dates = ((const Case *)groups_totals(&cases->cases, i))->dates;
        uint32_t kins[2] = {join_kin(evidence, &parts, is_new, dates.first)};
        const size_t kin_count = dates.last == dates.first ? 1 : 2;
        if (kin_count > 1)
            kins[1] = join_kin(evidence, &parts, is_new, dates.last);
        for (Str pairs = key_value(&parts, TRAIT_OWN); pairs.n;) {
            const Str name = key_take(&pairs), text = key_take(&pairs);
            const uint32_t column =
                note_value(evidence, name, text, by_date ? dates : (DateSpan){is_new, is_new});
            for (size_t j = 0; j < kin_count; j++)
                note_habit(evidence, kins[j], column, text);
        }
    }
}

static void sum_evidence(Evidence *evidence)
{
    for (size_t i = 0; i < evidence->values.keys.count; i++) {
        const Value *value = groups_totals(&evidence->values, i);
        Column *column = groups_totals(&evidence->columns, value->column);
        const bool in_new = value->runs.last == column->newest;
        const bool in_old = value->runs.first < column->newest;
        column->values++;
        column->in_new += in_new;
        column->in_old += in_old;
        column->in_both += in_new && in_old;
    }
    /* A column also varies if only some of a kin fill it. */
    for (size_t i = 0; i < evidence->habits.keys.count; i++) {
        const Habit *habit = groups_totals(&evidence->habits, i);
        const Kin *kin = groups_totals(&evidence->kins, habit->kin);
        ((Column *)groups_totals(&evidence->columns, habit->column))->varies |=
            habit->cases < kin->cases;
    }
}

/* A tag does not vary within a run, and a measurement's values do not come back in the next. */
static bool is_parameter(const Column *column, bool two_sides)
{
    const size_t fewer = column->in_old < column->in_new ? column->in_old : column->in_new;
    return column->varies && !column->measured && column->values <= OWN_VALUE_LIMIT &&
           2 * column->in_both >= fewer && (fewer || !two_sides);
}

void own_choose(OwnColumns *own, const Cases *new_side, const Cases *old_side)
{
    if (!new_side->has_own && !(old_side && old_side->has_own))
        return;
    Evidence evidence = {.columns.size = sizeof(Column),
                         .values.size = sizeof(Value),
                         .kins.size = sizeof(Kin),
                         .habits.size = sizeof(Habit)};
    weigh_side(&evidence, new_side, true, !old_side);
    if (old_side)
        weigh_side(&evidence, old_side, false, false);
    sum_evidence(&evidence);
    Grid names = {0};
    grid_columns(&names, "name");
    for (size_t i = 0; i < evidence.columns.keys.count; i++)
        grid_text(&names, evidence.columns.keys.keys[i]);
    grid_sort(&names, &(SortKey){0, false}, 1);
    for (size_t i = 0; i < names.rows; i++) {
        Str name;
        grid_row(&names, i, &name);
        const Column *column = groups_find(&evidence.columns, name);
        if (is_parameter(column, old_side != NULL))
            intern(&own->counted, name);
        else if (column->varies || column->values > OWN_VALUE_LIMIT)
            intern(&own->pooled, name);
    }
    own->values = allocate(own->counted.count, sizeof *own->values);
    grid_free(&names);
    groups_free(&evidence.columns);
    groups_free(&evidence.values);
    groups_free(&evidence.kins);
    groups_free(&evidence.habits);
    buf_free(&evidence.key);
}

void own_keep_counted(OwnColumns *own, CaseKey *parts)
{
    Str pairs = key_value(parts, TRAIT_OWN);
    parts->traits &= ~TRAIT(TRAIT_OWN);
    for (size_t i = 0; i < own->counted.count; i++)
        own->values[i] = STR("");
    while (own->counted.count && pairs.n) {
        const uint32_t id = intern_find(&own->counted, key_take(&pairs));
        const Str value = key_take(&pairs);
        if (id != NOT_INTERNED) {
            own->values[id] = value;
            parts->traits |= TRAIT(TRAIT_OWN);
        }
    }
    own->text.n = 0;
    for (size_t i = 0; i < own->counted.count; i++)
        key_add(&own->text, own->values[i]);
    parts->values[TRAIT_OWN] = buf_str(&own->text);
}

void own_free(OwnColumns *own)
{
    interner_free(&own->counted);
    interner_free(&own->pooled);
    free(own->values);
    buf_free(&own->text);
}
