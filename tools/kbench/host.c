#include "tools/kbench/host.h"

#include "lib/base/groups.h"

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

/* The CPUs that share a cache all give the same shared_cpu_list, so each list counts once. Two
 * threads on one core have one L1; 4 threads on a node with 16 L3s have 4 of them. */
static size_t level_bytes(const char *root, const cpu_set_t *cpus, int threads, int level)
{
    Groups caches = {.size = 1};
    double bytes = 0;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        for (int index = 0; index < 8 && CPU_ISSET(cpu, cpus); index++) {
            char folder[PATH_MAX / 2];
            snprintf(folder, sizeof folder, "%s/sys/devices/system/cpu/cpu%zu/cache/index%d", root,
                     cpu, index);
            if (number(folder, "level", "", 0) != level || field(folder, "type", "Instruction"))
                continue;
            const char *sharers = field(folder, "shared_cpu_list", "");
            bool is_new;
            groups_enter(&caches, str_of(sharers ? sharers : folder), &is_new);
            bytes += is_new ? 1024 * number(folder, "size", "", 0) : 0;
        }
    const double count = fmax((double)groups_count(&caches), 1);
    groups_free(&caches);
    return (size_t)(bytes * fmin(threads, count) / count);
}

Caches caches_of(const char *root, const cpu_set_t *cpus, int threads)
{
    const Caches found = {level_bytes(root, cpus, threads, 1), level_bytes(root, cpus, threads, 2),
                          level_bytes(root, cpus, threads, 3)};
    const size_t each = (size_t)threads;
    return found.l1 && found.l2
               ? found
               : (Caches){each * (32 << 10), each * (512 << 10), (each + 7) / 8 << 25};
}

Caches team_caches(int threads)
{
    static Groups known = {.size = sizeof(Caches)};
    bool is_new;
    Caches *caches = groups_enter(&known, (Str){(const char *)&threads, sizeof threads}, &is_new);
    if (!is_new)
        return *caches;
    cpu_set_t all = {0};
#pragma omp parallel num_threads(threads)
    {
        cpu_set_t own = {0};
        sched_getaffinity(0, sizeof own, &own);
#pragma omp critical(cpus)
        CPU_OR(&all, &all, &own);
    }
    return *caches = caches_of("", &all, threads);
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
