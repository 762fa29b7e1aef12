/* What Linux says about this machine. */
#ifndef TOOLS_KBENCH_HOST_H
#define TOOLS_KBENCH_HOST_H

#include <stdbool.h>
#include <stddef.h>

/* Both texts are static. */
const char *host_name(void);
const char *cpu_model(void);

/* Tells the kernels the real sizes of the caches. */
void detect_caches(void);

/* Whether any thread of this process but the caller is running, or spinning. */
bool other_threads_run(void);

/* How long this process's threads have waited for a CPU, in all. */
double seconds_queued(void);

/* The bytes that this process can still use: the least of what the system, each control group above
 * the process and its own limits allow. /proc and /sys are read below `root`, normally "". */
size_t memory_available(const char *root);

#endif
