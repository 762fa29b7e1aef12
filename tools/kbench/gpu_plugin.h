/* Finds and loads the CUDA plug-in, which stays loaded. */
#ifndef TOOLS_KBENCH_GPU_PLUGIN_H
#define TOOLS_KBENCH_GPU_PLUGIN_H

#include "kernels/cuda/plugin.h"

/* It lies in ../lib/flopkit from the program. One that is missing or unfit ends the program. */
const GpuPlugin *gpu_plugin_load(void);

#endif
