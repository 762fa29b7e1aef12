#include "tools/kbench/gpu_plugin.h"

#include "lib/base/message.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

const GpuPlugin *gpu_plugin_load(void)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        die("cannot look for the CUDA plug-in: /proc/self/exe: %s", strerror(errno));
    Buf text = {0};
    buf_printf(&text, "%s/lib/flopkit/kbench-cuda.so", dirname(dirname(program)));
    free(program);
    const char *path = buf_text(&text);
    if (access(path, F_OK) != 0)
        die("no CUDA plug-in at %s; build it with make cuda, before make install", path);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        die("the CUDA plug-in does not load: %s; load the CUDA module that it was built with, or "
            "run make cuda again",
            dlerror());
    const GpuPlugin *plugin = dlsym(handle, GPU_PLUGIN_SYMBOL);
    if (!plugin || strcmp(plugin->version, FLOPKIT_VERSION) != 0 ||
        plugin->call_size != sizeof(Call))
        die("%s is not the CUDA plug-in of this kbench; run make cuda again", path);
    buf_free(&text);
    return plugin;
}
