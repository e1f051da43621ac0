/* The limits of cgroups, read from a mock of /proc and /sys. */
#include "base/system.h"
#include "support/asking.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define GROUPS "sys/fs/cgroup/"

static const size_t MB = 1 << 20;

static void put(const scratch_folder *root, const char *name, const char *content) {
    char path[2048];
    snprintf(path, sizeof path, "%s/%s", root->path, name);
    for (char *slash = path + strlen(root->path); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(content, file);
    assert_int_equal(fclose(file), 0);
}

static scratch_folder machine_in(const char *groups) {
    scratch_folder root = scratch_new();
    put(&root, "proc/meminfo", "MemTotal:        8388608 kB\nMemAvailable:    4096000 kB\n");
    put(&root, "proc/self/cgroup", groups);
    return root;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_machine(const scratch_folder *root) {
    assert_int_equal(nftw(root->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

/* The margin is a tenth and 24 MB. */
static void assert_limits(const scratch_folder *root, size_t megabytes, size_t cores) {
    assert_int_equal(system_memory(root->path), (megabytes / 10 * 9 - 24) * MB);
    assert_int_equal(system_cpu_quota(root->path), cores);
}

static void the_least_limit_of_a_group_and_its_ancestors_binds(void **state) {
    (void)state;
    scratch_folder root = machine_in("0::/jobs/a:b\n");
    put(&root, GROUPS "jobs/a:b/memory.max", "max\n");
    put(&root, GROUPS "jobs/a:b/memory.high", "max\n");
    put(&root, GROUPS "jobs/a:b/cpu.max", "max 100000\n");
    put(&root, GROUPS "jobs/other/memory.high", "1048576\n");
    assert_limits(&root, 4000, SIZE_MAX);
    put(&root, GROUPS "jobs/a:b/memory.max", "2097152000\n");
    put(&root, GROUPS "jobs/a:b/cpu.max", "800000 100000\n");
    assert_limits(&root, 2000, 8);
    put(&root, GROUPS "jobs/memory.high", "1048576000\n");
    put(&root, GROUPS "jobs/cpu.max", "125000 50000\n");
    assert_limits(&root, 1000, 3);
    put(&root, GROUPS "memory.max", "524288000\n");
    put(&root, GROUPS "cpu.max", "1000 100000\n");
    assert_limits(&root, 500, 1);
    put(&root, "proc/self/cgroup", "0::/\n");
    assert_limits(&root, 500, 1);
    remove_machine(&root);
}

static void version_1_has_a_tree_for_each_controller(void **state) {
    (void)state;
    scratch_folder root = machine_in("10:cpuset:/other\n4:hugetlb,memory:/a/b\n2:cpu,cpuacct:/c/d\n0::/\n");
    put(&root, GROUPS "memory/a/b/memory.limit_in_bytes", "9223372036854771712\n");
    put(&root, GROUPS "cpu/c/d/cpu.cfs_quota_us", "-1\n");
    put(&root, GROUPS "cpu/c/d/cpu.cfs_period_us", "100000\n");
    put(&root, GROUPS "cpu/other/cpu.cfs_quota_us", "1000\n");
    put(&root, GROUPS "cpu/other/cpu.cfs_period_us", "100000\n");
    assert_limits(&root, 4000, SIZE_MAX);
    put(&root, GROUPS "memory/a/memory.limit_in_bytes", "1048576000\n");
    put(&root, GROUPS "cpu/c/cpu.cfs_quota_us", "200000\n");
    put(&root, GROUPS "cpu/c/cpu.cfs_period_us", "100000\n");
    assert_limits(&root, 1000, 2);
    remove_machine(&root);
}

static void what_cannot_be_read_sets_no_limit(void **state) {
    (void)state;
    static const char *const quotas[] = {"", "100000", "100000 0\n", "many 100000\n"};
    scratch_folder root = machine_in("nonsense\n1:\n0::/absent");
    for (size_t k = 0; k < COUNT_OF(quotas); k++) {
        put(&root, GROUPS "cpu.max", quotas[k]);
        assert_limits(&root, 4000, SIZE_MAX);
    }
    remove_machine(&root);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_limit_of_a_group_and_its_ancestors_binds),
        cmocka_unit_test(version_1_has_a_tree_for_each_controller),
        cmocka_unit_test(what_cannot_be_read_sets_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
