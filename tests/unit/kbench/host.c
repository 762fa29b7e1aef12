/* The caches of saved nodes, and the memory that is available on machines made up of a few files.
 */
#include "tools/kbench/host.h"
#include "tests/unit/suite.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define V2 "sys/fs/cgroup/"
#define V1 "sys/fs/cgroup/memory/"

static const struct {
    size_t available;
    const char *files[6][2];
} machines[] = {
    {1024000, {{"proc/self/cgroup", "0::/\n"}, {V2 "memory.max", "max\n"}}},
    /* The limit is on the job, above the task's own group, and cached files do not count as used.
     */
    {7500,
     {{"proc/self/cgroup", "0::/job_7/step_0\n"},
      {V2 "job_7/step_0/memory.max", "max\n"},
      {V2 "job_7/memory.max", "10000\n"},
      {V2 "job_7/memory.current", "4000\n"},
      {V2 "job_7/memory.stat", "anon 2500\ninactive_file 1000\nactive_file 500\n"}}},
    {6000,
     {{"proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm\n"},
      {V1 "other/memory.limit_in_bytes", "1\n"},
      {V1 "memory.limit_in_bytes", "9223372036854771712\n"},
      {V1 "slurm/memory.limit_in_bytes", "9000\n"},
      {V1 "slurm/memory.usage_in_bytes", "3000\n"}}},
    /* A container sees its own group at the top. */
    {0,
     {{"proc/self/cgroup", "0::/docker/a\n"},
      {V2 "memory.max", "10\n"},
      {V2 "memory.current", "20\n"}}},
};

static void write_file(const char *root, const char *name, const char *text)
{
    char path[200];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = strchr(path + strlen(root), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

START_TEST(the_tightest_limit_holds)
{
    char root[] = "/tmp/kbench-host-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(root));
    write_file(root, "proc/meminfo", "MemFree:  5 kB\nMemAvailable:    1000 kB\n");
    for (size_t i = 0; machines[_i].files[i][0]; i++)
        write_file(root, machines[_i].files[i][0], machines[_i].files[i][1]);
    const size_t available = memory_available(root);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    ck_assert_uint_eq(available, machines[_i].available);
}
END_TEST

#define K ((size_t)1024)

static const struct {
    const char *node;
    size_t first_cpu, cpus, also; /* `also` is one more CPU, unless it is 0 */
    int threads;
    Caches caches;
} teams[] = {
    /* 48 cores, whose second threads are CPUs 48 to 95. Every 3 share 8 MiB. */
    {"epyc_7451", 0, 96, 0, 96, {48 * K * 32, 48 * K * 512, 16 * K * 8192}},
    {"epyc_7451", 0, 96, 0, 4, {4 * K * 32, 4 * K * 512, 4 * K * 8192}},
    {"epyc_7451", 0, 4, 0, 4, {4 * K * 32, 4 * K * 512, 2 * K * 8192}},
    {"epyc_7451", 5, 1, 53, 2, {K * 32, K * 512, K * 8192}},
    /* Neighbouring CPUs are on different sockets. */
    {"xeon_4_sockets", 0, 64, 0, 64, {32 * K * 32, 32 * K * 256, 4 * K * 18432}},
    {"xeon_4_sockets", 1, 1, 5, 2, {2 * K * 32, 2 * K * 256, K * 18432}},
    {"kunpeng_920", 0, 128, 0, 128, {128 * K * 64, 128 * K * 512, 4 * K * 32768}},
    {"kunpeng_920", 32, 32, 0, 64, {32 * K * 64, 32 * K * 512, K * 32768}},
    /* /sys says nothing about these. */
    {"kunpeng_920", 200, 16, 0, 16, {16 * K * 32, 16 * K * 512, 2 * K * 32768}},
};

static void unpack_node(const char *root, const char *node)
{
    static const char *const names[] = {"level", "type", "size", "shared_cpu_list"};
    char path[100], cpu[8], index[8], text[4][100];
    snprintf(path, sizeof path, "fixtures/sysfs/%s.txt", node);
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    while (fscanf(file, "%7s %7s %99s %99s %99s %99s", cpu, index, text[0], text[1], text[2],
                  text[3]) == 6)
        for (size_t i = 0; i < 4; i++) {
            snprintf(path, sizeof path, "sys/devices/system/cpu/cpu%s/cache/index%s/%s", cpu, index,
                     names[i]);
            write_file(root, path, text[i]);
        }
    fclose(file);
}

START_TEST(a_shared_cache_counts_once)
{
    char root[] = "/tmp/kbench-host-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(root));
    unpack_node(root, teams[_i].node);
    cpu_set_t cpus = {0};
    for (size_t i = 0; i < teams[_i].cpus; i++)
        CPU_SET(teams[_i].first_cpu + i, &cpus);
    if (teams[_i].also)
        CPU_SET(teams[_i].also, &cpus);
    const Caches caches = caches_of(root, &cpus, teams[_i].threads);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    ck_assert_uint_eq(caches.l1, teams[_i].caches.l1);
    ck_assert_uint_eq(caches.l2, teams[_i].caches.l2);
    ck_assert_uint_eq(caches.l3, teams[_i].caches.l3);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_shared_cache_counts_once, 0, sizeof teams / sizeof *teams);
    tcase_add_loop_test(tests, the_tightest_limit_holds, 0, sizeof machines / sizeof *machines);
    return "host";
}
