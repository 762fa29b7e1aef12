/* --replay: the cases that a results table, or flopsum's table of shapes, describes. */
#ifndef TOOLS_KBENCH_REPLAY_H
#define TOOLS_KBENCH_REPLAY_H

#include "tools/kbench/settings.h"

/* Adds each distinct case in the settings' files, says which rows it skipped, and returns how many.
 * Lists on the command line replace a row's values, and -f picks rows. Reports bad input. */
size_t replay_read(const Settings *settings, Matrix **matrices, Cases *cases);

#endif
