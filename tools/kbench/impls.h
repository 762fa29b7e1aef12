/* Impls: the back ends that the settings name, open, and which of them can run a case. */
#ifndef TOOLS_KBENCH_IMPLS_H
#define TOOLS_KBENCH_IMPLS_H

#include "lib/base/groups.h"
#include "tools/kbench/settings.h"

typedef struct {
    Impl *each;
    size_t count, capacity;
    const PeakSizes *peaks; /* a GPU's if every impl is one, else NULL: a case has one size */
    Measurement *chosen;    /* see impls_choose() */
    Groups said;            /* the refusals that the user has seen */
} Impls;

/* They last until the program ends. One that cannot be opened ends it. */
Impls *impls_open(const Settings *settings);

/* Starts a measurement in `chosen` for each that can run the case, says once why others cannot, and
 * returns how many can. */
size_t impls_choose(Impls *impls, const Case *c);

/* Whether the case fits the host and the GPU, for the `count` chosen. If not, `why` says so. */
bool impls_have_room(const Impls *impls, size_t count, const Case *c, const Timing *timing,
                     double host_room, Buf *why);

#endif
