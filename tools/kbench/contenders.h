/* Contenders: the back ends that the settings name, open, and which of them can run a case. */
#ifndef TOOLS_KBENCH_CONTENDERS_H
#define TOOLS_KBENCH_CONTENDERS_H

#include "lib/base/intern.h"
#include "tools/kbench/settings.h"

/* It owns its array. */
typedef struct {
    Contender *each;
    size_t count, capacity;
    Interner said; /* the refusals that the user has seen */
} Contenders;

/* One that cannot be opened ends the program. */
Contenders contenders_open(const Settings *settings);
void contenders_close(Contenders *contenders);

/* A device's sizes if every contender is one, else NULL: a peak case has one size for all. */
const PeakSizes *contenders_peaks(const Contenders *contenders);

/* Starts a measurement for each that can run the case, says once why others cannot, and returns how
 * many can. `entered` has room for all. */
size_t contenders_enter(Contenders *contenders, const Case *c, Measurement *entered);

/* Whether the case fits the host and the devices of those entered. If not, `why` says so. */
bool contenders_have_room(const Measurement *entered, size_t count, const Case *c,
                          const Timing *timing, double host_room, Buf *why);

#endif
