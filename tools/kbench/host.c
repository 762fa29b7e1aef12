#include "tools/kbench/host.h"

#include "kernels/kernels.h"
#include "lib/base/buf.h"

#include <dirent.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>

/* What follows `key` on the first line of a file that has it at its start. NULL if none does. The
 * text lasts until the next call. */
static const char *field(const char *folder, const char *name, const char *key)
{
    static char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "r");
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = str_starts(str_of(line), key);
    if (file)
        fclose(file);
    line[strcspn(line, "\n")] = '\0';
    return found ? line + strlen(key) + strspn(line + strlen(key), " \t:") : NULL;
}

static double number(const char *folder, const char *name, const char *key, double otherwise)
{
    const char *text = field(folder, name, key);
    return text && is_digit(*text) ? strtod(text, NULL) : otherwise;
}

const char *host_name(void)
{
    static struct utsname names;
    return uname(&names) == 0 ? names.nodename : "";
}

const char *cpu_model(void)
{
    static char model[128];
    struct utsname names;
    /* Arm's /proc/cpuinfo has no name, only the number of the design. */
    const char *name = field("/proc", "cpuinfo", "model name");
    const char *part = name ? NULL : field("/proc", "cpuinfo", "CPU part");
    if (name)
        snprintf(model, sizeof model, "%.127s", name);
    else if (uname(&names) == 0)
        snprintf(model, sizeof model, "%s%s%.32s", names.machine, part ? " part " : "",
                 part ? part : "");
    return model;
}

void detect_caches(void)
{
    size_t bytes[4] = {0};
    for (int index = 0; index < 8; index++) {
        char folder[64];
        snprintf(folder, sizeof folder, "/sys/devices/system/cpu/cpu0/cache/index%d", index);
        const int level = (int)number(folder, "level", "", 0);
        if (level >= 1 && level <= 3 && !field(folder, "type", "Instruction"))
            bytes[level] = (size_t)number(folder, "size", "", 0) * 1024;
    }
    for (int level = 1; bytes[1] && bytes[2] && level <= 3; level++)
        cache_bytes[level] = bytes[level];
}

static double sum_over_threads(double (*of)(const char *folder))
{
    DIR *tasks = opendir("/proc/self/task");
    double sum = 0;
    for (const struct dirent *task; tasks && (task = readdir(tasks));) {
        char folder[sizeof task->d_name + 32];
        snprintf(folder, sizeof folder, "/proc/self/task/%s", task->d_name);
        sum += is_digit(task->d_name[0]) ? of(folder) : 0;
    }
    if (tasks)
        closedir(tasks);
    return sum;
}

static double is_running(const char *folder)
{
    return field(folder, "status", "State:\tR") != NULL;
}

bool other_threads_run(void)
{
    return sum_over_threads(is_running) > 1;
}

static double queued_ns(const char *folder)
{
    const char *times = field(folder, "schedstat", "");
    return times ? strtod(times + strcspn(times, " "), NULL) : 0;
}

double seconds_queued(void)
{
    return sum_over_threads(queued_ns) / 1e9;
}

typedef struct {
    const char *controller, *mount, *limit, *usage, *cached[2];
} Hierarchy;

static const Hierarchy hierarchies[] = {
    {"", "sys/fs/cgroup", "memory.max", "memory.current", {"inactive_file ", "active_file "}},
    {"memory",
     "sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"total_inactive_file ", "total_active_file "}},
};

/* Slurm sets the limit on the job, several groups above the task. Cached files can be given up. */
static double group_room(const char *root, const Hierarchy *hierarchy, Str group)
{
    double room = INFINITY;
    for (size_t end = 0; end <= group.n; end++) {
        if (end < group.n && group.p[end] != '/')
            continue;
        char folder[PATH_MAX / 2];
        snprintf(folder, sizeof folder, "%s/%s%.*s", root, hierarchy->mount, (int)end, group.p);
        const double used = number(folder, hierarchy->usage, "", 0) -
                            number(folder, "memory.stat", hierarchy->cached[0], 0) -
                            number(folder, "memory.stat", hierarchy->cached[1], 0);
        room = fmin(room, number(folder, hierarchy->limit, "", INFINITY) - used);
    }
    return room;
}

static double groups_room(const char *root)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "r");
    double room = INFINITY;
    while (file && fgets(line, sizeof line, file)) {
        Str group = str_trim(str_of(line));
        str_cut(&group, ':');
        const Str controllers = str_cut(&group, ':');
        for (size_t i = 0; i < COUNT_OF(hierarchies); i++)
            if (*hierarchies[i].controller ? str_contains(controllers, hierarchies[i].controller)
                                           : !controllers.n)
                room = fmin(room, group_room(root, &hierarchies[i], group));
    }
    if (file)
        fclose(file);
    return room;
}

size_t memory_available(const char *root)
{
    double room = 1024 * number(root, "proc/meminfo", "MemAvailable", 0x1p50);
    room = fmin(room, groups_room(root));
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room = fmin(room,
                    (double)limit.rlim_cur - 1024 * number(root, "proc/self/status", "VmSize", 0));
    return (size_t)fmax(room, 0);
}
