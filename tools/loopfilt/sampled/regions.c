/* Cuts the sampled code into regions, and finds each sample's. */
#include "tools/loopfilt/sampled/sampled.h"

static int compare_starts(const void *left, const void *right)
{
    const Function *a = left, *b = right;
    return a->module != b->module ? (a->module > b->module) - (a->module < b->module)
                                  : (a->start > b->start) - (a->start < b->start);
}

static int compare_within(const void *key, const void *item)
{
    const int order = compare_starts(key, item);
    const Function *point = key, *function = item;
    return order > 0 && point->module == function->module && point->start < function->end ? 0
                                                                                          : order;
}

/* Gives the function's loops from `first` on what they have from it, and their addresses. */
static void label_loops(Profile *profile, const Function *function, uint32_t first)
{
    for (Region *loop = profile->regions + first; loop < profile->regions + profile->region_count;
         loop++) {
        loop->module = function->module;
        loop->name = function->name;
        if (loop->body != NONE)
            profile->regions[loop->body].has_remainder = true;
    }
    for (uint32_t i = function->first; i < function->first + function->count; i++) {
        const Instruction *at = &profile->code[i];
        Region *loop = at->loop == NONE ? NULL : &profile->regions[at->loop];
        if (!loop)
            continue;
        loop->start = loop->end ? loop->start : at->address;
        loop->end = i + 1 < function->first + function->count ? at[1].address : function->end;
    }
}

static void analyse(Profile *profile, Function *function)
{
    const uint32_t first = (uint32_t)profile->region_count;
    function->analysed = true;
    find_loops(profile, function);
    model_loops(profile, function, first);
    place_loops(profile, function, first);
    model_loops(profile, function, first); /* outer loops have lost their unrolled remainders */
    label_loops(profile, function, first);
}

/* `outside` has the region of each function, or where that is not known, of each name. */
static uint32_t region_of(Profile *profile, const Sample *sample, Groups *outside)
{
    const Module *module = groups_totals(&profile->modules, sample->module);
    const Function point = {.module = sample->module, .start = sample->offset + module->bias};
    Function *function = !profile->function_count
                             ? NULL
                             : bsearch(&point, profile->functions, profile->function_count,
                                       sizeof point, compare_within);
    if (function && function->count && !function->analysed) {
        function->name = sample->name;
        analyse(profile, function);
    }
    const uint32_t at = function ? instruction_at(profile, function, point.start) : NONE;
    if (at != NONE && profile->code[at].loop != NONE)
        return profile->code[at].loop;
    const Region region = {.module = sample->module,
                           .name = module->changed ? 0 : sample->name,
                           .start = function ? function->start : 0,
                           .end = function ? function->end : 0,
                           .parent = NONE,
                           .place = NONE,
                           .body = NONE};
    const uint64_t key[] = {region.module, region.name, region.start};
    uint32_t *id = groups_at(outside, (Str){(const char *)key, sizeof key});
    if (!*id)
        *id = 1 + add_region(profile, region);
    return *id - 1;
}

void find_regions(Profile *profile)
{
    Groups outside = {.size = sizeof(uint32_t)};
    if (profile->function_count)
        qsort(profile->functions, profile->function_count, sizeof(Function), compare_starts);
    for (size_t i = 0; i < profile->sample_count; i++)
        profile->samples[i].region = region_of(profile, &profile->samples[i], &outside);
    groups_free(&outside);
}
