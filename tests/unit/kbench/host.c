/* The memory that is available, on machines made up of a few files. */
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

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_tightest_limit_holds, 0, sizeof machines / sizeof *machines);
    return "host";
}
