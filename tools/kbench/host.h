/* What Linux says about this machine. */
#ifndef TOOLS_KBENCH_HOST_H
#define TOOLS_KBENCH_HOST_H

#include "kernels/kernels.h"

#include <sched.h>

/* Both texts are static. */
const char *host_name(void);
const char *cpu_model(void);

/* What so many threads have between them, if they spread over `cpus`. Where /sys does not say, each
 * has typical sizes. It is read below `root`, normally "". */
Caches caches_of(const char *root, const cpu_set_t *cpus, int threads);
/* The same for an OpenMP team, on the CPUs that its threads may use. */
Caches team_caches(int threads);

/* Whether any thread of this process but the caller is running, or spinning. */
bool other_threads_run(void);

/* How long this process's threads have waited for a CPU, in all. */
double seconds_queued(void);

/* The bytes that this process can still use: the least of what the system, each control group above
 * the process and its own limits allow. /proc and /sys are read below `root`, normally "". */
size_t memory_available(const char *root);

#endif
