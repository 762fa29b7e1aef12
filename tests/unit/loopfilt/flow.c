#include "tests/unit/suite.h"
#include "tools/loopfilt/sampled/sampled.h"

enum { LENGTH = 24, TRIALS = 3000 };

/* Bit j of reach[i]: whether j can come after i, through the instructions of `among` alone. */
static void find_reach(const Instruction *code, uint32_t among, uint32_t *reach)
{
    for (size_t i = 0; i < LENGTH; i++) {
        const bool jumps = code[i].flow == FLOW_BRANCH || code[i].flow == FLOW_JUMP;
        reach[i] = (code[i].flow < FLOW_JUMP ? 2U << i : 0) | (jumps ? 1U << code[i].target : 0);
        reach[i] &= among;
    }
    for (size_t k = 0; k < LENGTH; k++)
        for (size_t i = 0; i < LENGTH; i++)
            reach[i] |= reach[i] >> k & 1 ? reach[k] : 0;
}

static uint32_t members(const Instruction *code, const Region *loop)
{
    uint32_t found = 0;
    for (size_t i = 0; i < LENGTH; i++)
        for (const Region *around = code[i].loop; around; around = around->parent)
            found |= around == loop ? 1U << i : 0;
    return found;
}

/* On random jumps: an instruction has a loop just if it can follow itself, all of a loop can follow
 * each other, and without its header, what still can is in an inner loop. */
START_TEST(loops_are_the_cycles)
{
    static const Flow flows[] = {FLOW_NEXT,   FLOW_NEXT, FLOW_NEXT, FLOW_BRANCH,
                                 FLOW_BRANCH, FLOW_JUMP, FLOW_STOP};
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        Profile profile = {0};
        Instruction code[LENGTH];
        uint32_t reach[LENGTH];
        bool right = true;
        for (size_t i = 0; i < LENGTH; i++) {
            code[i] = (Instruction){.address = i, .target = seeded_below(&seed, LENGTH)};
            code[i].flow = flows[seeded_below(&seed, COUNT_OF(flows))];
        }
        find_loops((Listing){&profile, code, code + LENGTH, 0});
        find_reach(code, (1U << LENGTH) - 1, reach);
        for (size_t i = 0; i < LENGTH; i++)
            right &= (reach[i] >> i & 1) == (code[i].loop != NULL);
        for (size_t id = 0; id < profile.region_count; id++) {
            const Region *loop = profile.regions[id];
            const uint32_t all = members(code, loop);
            find_reach(code, all, reach);
            for (size_t i = 0; i < LENGTH; i++)
                right &= !(all >> i & 1) || reach[i] == all;
            find_reach(code, all & ~(1U << loop->header->address), reach);
            for (size_t i = 0; i < LENGTH; i++)
                right &= !(reach[i] >> i & 1) || code[i].loop != loop;
        }
        ck_assert_msg(right, "trial %d", trial);
        profile_free(&profile);
    }
}

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, loops_are_the_cycles);
    return "flow";
}
