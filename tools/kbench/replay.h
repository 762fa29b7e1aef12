/* --replay: the cases that a results table, or flopsum's table of shapes, describes. */
#ifndef TOOLS_KBENCH_REPLAY_H
#define TOOLS_KBENCH_REPLAY_H

#include "tools/kbench/settings.h"

/* Adds each distinct case in the input, says which rows it skipped, and returns how many. Lists on
 * the command line replace a row's values, and -f picks rows. Reports bad input. The cases keep the
 * input's name, and its weights if it counts calls or matmuls. */
size_t replay_read(const Settings *settings, Input *input, Matrix **matrices, Cases *cases);

#endif
