/* What Linux says about this machine. */
#ifndef TOOLS_KBENCH_HOST_H
#define TOOLS_KBENCH_HOST_H

#include <stddef.h>

/* Both texts are static. */
const char *host_name(void);
const char *cpu_model(void);

/* Tells the kernels the real sizes of the caches. */
void detect_caches(void);

/* The bytes that this process can still use: the least of what the system, each control group above
 * the process and its own limits allow. /proc and /sys are read below `root`, normally "". */
size_t memory_available(const char *root);

#endif
