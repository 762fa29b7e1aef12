#include "lib/tables/match.h"

#define PARAMETERS (~(TRAIT(FIRST_PARAMETER) - 1))
#define PLACES (TRAIT(TRAIT_MACHINE) | TRAIT(TRAIT_DEVICE))
#define VARIANTS (~PARAMETERS & ~PLACES)

/* The cases that share a core, and whatever else counts everywhere. */
typedef struct {
    Traits some_have[SIDES], some_lack, several;
} Family;

static Str key_of(const Cases *cases, size_t id)
{
    return cases->cases.keys.keys[id];
}

static Traits differing(const CaseKey *a, const CaseKey *b)
{
    Traits different = a->traits ^ b->traits;
    for (Traits rest = a->traits & b->traits; rest; rest &= rest - 1)
        if (!str_equal(a->values[scan_lowest(rest)], b->values[scan_lowest(rest)]))
            different |= TRAIT(scan_lowest(rest));
    return different;
}

/* The variants of which a side has several. `*present` gets those of which it has any. */
static Traits several_variants(const Cases *cases, Traits *present)
{
    CaseKey first = {.traits = 0}, each;
    Traits several = 0;
    for (size_t i = 0; i < cases->cases.keys.count; i++) {
        case_key_read(key_of(cases, i), &each);
        each.traits &= VARIANTS;
        several |= differing(&first, &each) & first.traits & each.traits;
        for (Traits fresh = each.traits & ~first.traits; fresh; fresh &= fresh - 1)
            first.values[scan_lowest(fresh)] = each.values[scan_lowest(fresh)];
        first.traits |= each.traits;
    }
    *present = first.traits;
    return several;
}

/* The traits that count for every case. */
static Traits counted_everywhere(const Matching *matching, MatchRule rule)
{
    if (rule == MATCH_EXACTLY || rule == MATCH_SHAPES)
        return rule == MATCH_EXACTLY ? ~(Traits)0 : 0;
    Traits several = 0, all_have = VARIANTS, present;
    for (size_t side = 0; side < SIDES && matching->sides[side]; side++) {
        several |= several_variants(matching->sides[side], &present);
        all_have &= present | TRAIT(TRAIT_IMPL);
    }
    return (several & all_have) | (rule == MATCH_SIDES ? 0 : TRAIT(TRAIT_MACHINE));
}

static Traits counted_parameters(const Family *family, MatchRule rule)
{
    const Traits *has = family->some_have;
    if (rule == MATCH_OVER_TIME)
        return PARAMETERS & (~family->some_lack | family->several | TRAIT(TRAIT_OWN));
    if (rule == MATCH_EXACTLY || rule == MATCH_SHAPES)
        return 0;
    /* The top bit marks a side that has the family at all. */
    const bool on_both = (has[NEW_SIDE] & has[OLD_SIDE]) >> 63;
    return PARAMETERS & (on_both ? has[NEW_SIDE] & has[OLD_SIDE] : has[NEW_SIDE] | has[OLD_SIDE]);
}

static uint32_t id_under(Groups *groups, const CaseKey *parts, Traits traits, Buf *key)
{
    key->n = 0;
    case_key_write(key, parts, traits);
    return groups_id(groups, buf_str(key));
}

/* Those of `traits` in which a case differs from the first of its group that had them. */
static Traits unlike_first(Groups *firsts, uint32_t group, const CaseKey *parts, Traits traits)
{
    Traits different = 0;
    for (traits &= parts->traits & ~TRAIT(TRAIT_OWN); traits; traits &= traits - 1) {
        const uint32_t trait = (uint32_t)scan_lowest(traits), key[] = {group, trait};
        Str *first = groups_at(firsts, (Str){(const char *)key, sizeof key});
        *first = first->n ? *first : parts->values[trait];
        different |= str_equal(*first, parts->values[trait]) ? 0 : TRAIT(trait);
    }
    return different;
}

static void read_case(Matching *matching, size_t side, size_t id, CaseKey *parts)
{
    case_key_read(key_of(matching->sides[side], id), parts);
    own_keep_counted(&matching->own, parts);
}

/* So that one old run without a parameter does not pool its values in all the others. */
static void find_several(Matching *matching, Groups *families)
{
    Groups firsts = {.size = sizeof(Str)};
    CaseKey parts;
    for (size_t i = 0; i < matching->sides[NEW_SIDE]->cases.keys.count; i++) {
        const uint32_t id = matching->ids[NEW_SIDE][i];
        Family *family = groups_totals(families, id);
        read_case(matching, NEW_SIDE, i, &parts);
        family->several |= unlike_first(&firsts, id, &parts, PARAMETERS & family->some_lack);
    }
    groups_free(&firsts);
}

static void find_pooled(Matching *matching, size_t side)
{
    const size_t count = matching->sides[side]->cases.keys.count;
    const uint32_t *ids = matching->ids[side];
    uint32_t *members = allocate(matching->count, sizeof *members);
    Groups firsts = {.size = sizeof(Str)};
    CaseKey parts;
    for (size_t i = 0; i < count; i++)
        members[ids[i]]++;
    for (size_t i = 0; i < count; i++) {
        if (members[ids[i]] < 2)
            continue;
        read_case(matching, side, i, &parts);
        matching->pooled |= unlike_first(&firsts, ids[i], &parts, ~matching->pooled);
    }
    groups_free(&firsts);
    free(members);
}

static void assign_ids(Matching *matching, MatchRule rule)
{
    const Traits everywhere = counted_everywhere(matching, rule);
    Groups families = {.size = sizeof(Family)};
    CaseKey parts;
    Buf key = {0};
    for (size_t side = 0; side < SIDES && matching->sides[side]; side++) {
        const Cases *cases = matching->sides[side];
        uint32_t *ids = matching->ids[side] = allocate(cases->cases.keys.count, sizeof *ids);
        for (size_t i = 0; i < cases->cases.keys.count; i++) {
            read_case(matching, side, i, &parts);
            ids[i] = id_under(&families, &parts, everywhere, &key);
            Family *family = groups_totals(&families, ids[i]);
            family->some_have[side] |= parts.traits | TRAIT(63);
            family->some_lack |= ~parts.traits;
        }
    }
    if (rule == MATCH_OVER_TIME)
        find_several(matching, &families);
    for (size_t side = 0; side < SIDES && matching->sides[side]; side++) {
        uint32_t *ids = matching->ids[side];
        for (size_t i = 0; i < matching->sides[side]->cases.keys.count; i++) {
            read_case(matching, side, i, &parts);
            const Traits counted = counted_parameters(groups_totals(&families, ids[i]), rule);
            ids[i] = id_under(&matching->keys, &parts, everywhere | counted, &key);
        }
    }
    matching->count = matching->keys.keys.count;
    matching->shown = rule == MATCH_SIDES ? everywhere & TRAIT(TRAIT_IMPL) : 0;
    groups_free(&families);
    buf_free(&key);
}

static void find_telling_traits(Matching *matching)
{
    typedef struct {
        uint32_t first_after; /* the first case with this core, plus 1 */
        Traits telling;
    } Core;
    Groups cores = {.size = sizeof(Core)};
    const Str *keys = matching->keys.keys.keys;
    uint32_t *core_ids = allocate(matching->count, sizeof *core_ids);
    CaseKey first, each;
    for (uint32_t id = 0; id < matching->count; id++) {
        case_key_read(keys[id], &each);
        core_ids[id] = groups_id(&cores, each.core);
        Core *core = groups_totals(&cores, core_ids[id]);
        if (!core->first_after) {
            core->first_after = id + 1;
            continue;
        }
        case_key_read(keys[core->first_after - 1], &first);
        core->telling |= differing(&first, &each);
    }
    const Traits always = matching->shown;
    for (size_t id = 0; id < matching->count; id++) {
        const Traits telling = ((const Core *)groups_totals(&cores, core_ids[id]))->telling;
        *(Traits *)groups_totals(&matching->keys, id) = telling | always;
        matching->shown |= telling;
    }
    free(core_ids);
    groups_free(&cores);
}

static void sort_samples(Matching *matching, size_t side)
{
    const Cases *cases = matching->sides[side];
    const uint32_t *ids = matching->ids[side];
    if (cases->count > UINT32_MAX)
        die("more than the limit of %u rows to compare", UINT32_MAX);
    uint32_t *starts = matching->starts[side] = allocate(matching->count + 2, sizeof *starts);
    uint32_t *sorted = matching->samples[side] = allocate(cases->count, sizeof *sorted);
    for (size_t i = 0; i < cases->count; i++)
        starts[ids[cases->samples[i].case_id] + 2]++;
    for (size_t id = 0; id < matching->count; id++)
        starts[id + 2] += starts[id + 1];
    for (uint32_t i = 0; i < cases->count; i++)
        sorted[starts[ids[cases->samples[i].case_id] + 1]++] = i;
}

Matching matching_make(MatchRule rule, const Grouping *core, const Cases *new_side,
                       const Cases *old_side)
{
    Matching matching = {
        .sides = {new_side, old_side}, .core = core, .keys = {.size = sizeof(Traits)}};
    if (rule != MATCH_SHAPES)
        own_choose(&matching.own, new_side, old_side);
    assign_ids(&matching, rule);
    find_telling_traits(&matching);
    for (size_t side = 0; side < SIDES && matching.sides[side]; side++) {
        sort_samples(&matching, side);
        if (rule == MATCH_SIDES)
            find_pooled(&matching, side);
    }
    return matching;
}

void matching_free(Matching *matching)
{
    for (size_t side = 0; side < SIDES; side++) {
        free(matching->ids[side]);
        free(matching->samples[side]);
        free(matching->starts[side]);
    }
    groups_free(&matching->keys);
    own_free(&matching->own);
}

SampleList matching_samples(const Matching *matching, size_t side, size_t id)
{
    const uint32_t *starts = matching->starts[side];
    return (SampleList){matching->samples[side] + starts[id], starts[id + 1] - starts[id]};
}

static int compare_cases(const void *left, const void *right, void *context)
{
    const Str *keys = context;
    Str a = keys[*(const uint32_t *)left], b = keys[*(const uint32_t *)right];
    const Str a_core = key_take(&a), b_core = key_take(&b);
    int order = key_compare(a_core, b_core);
    while (!order && a.n && b.n) {
        const bool own = *a.p == TRAIT_OWN;
        order = *a.p - *b.p;
        a = str_from(a, 1);
        b = str_from(b, 1);
        const Str a_value = key_take(&a), b_value = key_take(&b);
        order = order ? order : (own ? key_compare : str_compare_natural)(a_value, b_value);
    }
    return order ? order : (a.n > 0) - (b.n > 0);
}

uint32_t *matching_order(const Matching *matching)
{
    uint32_t *order = allocate(matching->count, sizeof *order);
    for (uint32_t id = 0; id < matching->count; id++)
        order[id] = id;
    qsort_r(order, matching->count, sizeof *order, compare_cases, matching->keys.keys.keys);
    return order;
}

void matching_name_columns(const Matching *matching, Grid *grid)
{
    grouping_name_columns(matching->core, grid);
    for (Traits rest = matching->shown & ~TRAIT(TRAIT_OWN); rest; rest &= rest - 1)
        grid_column(grid, trait_names[scan_lowest(rest)]);
    for (size_t i = 0; i < matching->own.counted.count; i++)
        grid_column(grid, matching->own.counted.keys[i]);
}

void matching_key_cells(const Matching *matching, size_t id, Grid *grid)
{
    CaseKey parts;
    case_key_read(matching->keys.keys.keys[id], &parts);
    grid_key(grid, parts.core);
    for (Traits rest = matching->shown & ~TRAIT(TRAIT_OWN); rest; rest &= rest - 1)
        grid_text(grid, key_value(&parts, scan_lowest(rest)));
    Str own = key_value(&parts, TRAIT_OWN);
    for (size_t i = 0; i < matching->own.counted.count; i++)
        grid_text(grid, own.n ? key_take(&own) : own);
}

static void name_part(Buf *out, size_t start, Str name, Str value)
{
    if (!value.n)
        return;
    buf_put(out, out->n > start ? " " : "");
    if (!str_among(name, "function type impl")) {
        buf_add(out, name);
        buf_char(out, '=');
    }
    buf_add(out, value);
}

void matching_name(const Matching *matching, size_t id, Buf *out)
{
    const size_t start = out->n;
    CaseKey parts;
    case_key_read(matching->keys.keys.keys[id], &parts);
    for (size_t i = 0; i < matching->core->count; i++)
        name_part(out, start, matching->core->columns[i].name, key_take(&parts.core));
    const Traits telling = *(const Traits *)groups_totals(&matching->keys, id);
    for (Traits rest = telling & parts.traits & ~PLACES & ~TRAIT(TRAIT_OWN); rest; rest &= rest - 1)
        name_part(out, start, trait_names[scan_lowest(rest)], parts.values[scan_lowest(rest)]);
    Str own = key_value(&parts, TRAIT_OWN);
    for (size_t i = 0; own.n; i++)
        name_part(out, start, matching->own.counted.keys[i], key_take(&own));
    buf_put(out, out->n > start ? "" : "(unnamed)");
}

void matching_list_pooled(const Matching *matching, Buf *out)
{
    for (Traits rest = matching->pooled; rest; rest &= rest - 1)
        buf_printf(out, "%s%s", out->n ? ", " : "", trait_names[scan_lowest(rest)].p);
    bool repeated = false;
    for (size_t side = 0; side < SIDES && matching->sides[side]; side++)
        for (size_t id = 0; id < matching->count && !repeated; id++)
            repeated = matching_samples(matching, side, id).count > 1;
    for (size_t i = 0; repeated && i < matching->own.pooled.count; i++)
        buf_printf(out, "%s%s", out->n ? ", " : "", matching->own.pooled.keys[i].p);
}

Str key_trait(Str key, size_t trait)
{
    CaseKey parts;
    case_key_read(key, &parts);
    return key_value(&parts, trait);
}

Str matching_trait(const Matching *matching, size_t id, size_t trait)
{
    return key_trait(matching->keys.keys.keys[id], trait);
}
