/* Cuts the sampled code into regions, and finds each sample's. */
#include "lib/tables/loops.h"
#include "tools/loopfilt/sampled/sampled.h"

Region *add_region(Profile *profile, Region region)
{
    Region *added = arena_allocate(&profile->memory, sizeof region);
    *added = region;
    added->id = profile->region_count++;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers
    RESERVE(profile->regions, profile->region_room, profile->region_count);
    return profile->regions[added->id] = added;
}

static int compare_address(const void *key, const void *item)
{
    const uint64_t a = *(const uint64_t *)key, b = ((const Instruction *)item)->address;
    return (a > b) - (a < b);
}

Instruction *instruction_at(Listing listing, uint64_t address)
{
    return bsearch(&address, listing.begin, (size_t)(listing.end - listing.begin),
                   sizeof(Instruction), compare_address);
}

/* Extents that overlap are equal. */
static int compare_extents(const void *left, const void *right)
{
    const Extent *a = left, *b = right;
    return a->module != b->module
               ? (a->module->id > b->module->id) - (a->module->id < b->module->id)
               : (a->start >= b->end) - (b->start >= a->end);
}

static void analyse(Listing listing, Extent function)
{
    find_loops(listing);
    rate_vectors(listing);
    find_lines(listing);
    rate_vectors(listing); /* outer loops have lost their unrolled remainders */
    for (const Instruction *at = listing.begin; at < listing.end; at++) {
        Region *loop = at->loop;
        if (loop)
            loop->extent = (Extent){function.module, function.name,
                                    loop->extent.end ? loop->extent.start : at->address,
                                    at + 1 < listing.end ? at[1].address : function.end};
        if (loop && loop->body)
            loop->body->has_remainder = true;
    }
}

/* A runtime's loops wait for other threads, and are not the user's to tune. */
static Region *loop_at(Profile *profile, Function *function, Extent point)
{
    const CodeOwner owner = code_owner(point.module->name, point.name);
    if (!function || !function->count || owner == CODE_OPENMP || owner == CODE_MPI)
        return NULL;
    Instruction *begin = profile->code + function->first;
    const Listing listing = {profile, begin, begin + function->count, profile->region_count};
    if (!function->analysed)
        analyse(listing, (Extent){point.module, point.name, 0, function->extent.end});
    function->analysed = true;
    const Instruction *at = instruction_at(listing, point.start);
    return at ? at->loop : NULL;
}

/* `outside` has the region of each function, or where its extent is not known, of each name. */
static Region *region_at(Profile *profile, Extent point, Groups *outside)
{
    point.start += point.module->bias;
    point.end = point.start + 1;
    point.name = point.module->changed ? STR("") : point.name;
    Function *function = profile->function_count
                             ? bsearch(&point, profile->functions, profile->function_count,
                                       sizeof *function, compare_extents)
                             : NULL;
    Region *loop = loop_at(profile, function, point);
    if (loop)
        return loop;
    point.start = function ? function->extent.start : 0;
    point.end = function ? function->extent.end : 0;
    Region **region = groups_at(outside, (Str){(const char *)&point, sizeof point});
    return *region = *region ? *region : add_region(profile, (Region){.extent = point});
}

void find_regions(Profile *profile)
{
    Groups outside = {.size = sizeof(Region *)};
    if (profile->function_count)
        qsort(profile->functions, profile->function_count, sizeof(Function), compare_extents);
    for (size_t i = 0; i < profile->sample_count; i++)
        profile->samples[i].region = region_at(profile, profile->samples[i].at, &outside);
    groups_free(&outside);
}
