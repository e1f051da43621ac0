#include "base/system.h"

#include "base/context.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FILE_SIZE = 4096, HUGE_FROM = 4 << 20 };

/* For stacks, malloc's own records and libraries that load late. */
enum { MARGIN = 24 << 20, LEAST = 1 << 20 };

/* The addresses that malloc takes for a thread, if it can have them. */
enum { THREAD_HEAP = 64 << 20 };

/* Reads a small system file into FILE_SIZE bytes. One that is absent is empty. */
static char *read_small(const char *folder, const char *name, char *buffer) {
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX;
    int file = fits ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t size = file < 0 ? 0 : read(file, buffer, FILE_SIZE - 1);
    if (file >= 0)
        close(file);
    buffer[MAX(size, 0)] = '\0';
    return buffer;
}

/* SIZE_MAX if no number follows the label, as where a cgroup has "max" or "-1" for no limit. */
static size_t number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    if (!found)
        return SIZE_MAX;
    found += strlen(label);
    found += strspn(found, " \t");
    return isdigit((unsigned char)*found) ? strtoull(found, NULL, 10) : SIZE_MAX;
}

static size_t number_in(const char *folder, const char *name, const char *label) {
    char buffer[FILE_SIZE];
    return number_after(read_small(folder, name, buffer), label);
}

/* The limit that one cgroup sets, or SIZE_MAX. Version 2 of cgroups is the `unified` one. */
typedef size_t group_limit(const char *folder, bool unified);

/* Past memory.high a process is not killed, but it is all but stopped. */
static size_t group_memory(const char *folder, bool unified) {
    size_t most = number_in(folder, unified ? "memory.max" : "memory.limit_in_bytes", "");
    size_t high = unified ? number_in(folder, "memory.high", "") : SIZE_MAX;
    return MIN(most, high);
}

static size_t group_cores(const char *folder, bool unified) {
    char buffer[FILE_SIZE];
    size_t quota = number_after(read_small(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", buffer), "");
    if (quota == SIZE_MAX)
        return SIZE_MAX;
    size_t period = unified ? number_after(buffer, " ") : number_in(folder, "cpu.cfs_period_us", "");
    return period && period != SIZE_MAX ? (MAX(quota, 1) - 1) / period + 1 : SIZE_MAX;
}

static bool lists_controller(char *controllers, const char *wanted) {
    while (controllers)
        if (strcmp(strsep(&controllers, ","), wanted) == 0)
            return true;
    return false;
}

/* The least limit of our group and its ancestors, for they bind too. Each line of /proc/self/cgroup is
 * NUMBER:CONTROLLERS:GROUP, and that of version 2 names no controller. */
static size_t cgroup_limit(const char *root, const char *controller, group_limit *limit_of) {
    char buffer[FILE_SIZE], folder[PATH_MAX];
    size_t least = SIZE_MAX;
    for (char *lines = read_small(root, "proc/self/cgroup", buffer); lines;) {
        char *group = strsep(&lines, "\n");
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        bool unified = group && !*controllers;
        if (!group || !(unified || lists_controller(controllers, controller)))
            continue;
        for (size_t end = strcmp(group, "/") == 0 ? 0 : strlen(group); end != SIZE_MAX; end--) {
            if (group[end] && group[end] != '/')
                continue;
            snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%.*s", root, unified ? "" : controller,
                     (int)end, group);
            size_t found = limit_of(folder, unified);
            least = MIN(least, found);
        }
    }
    return least;
}

static size_t less_margin(size_t bytes, size_t margin) {
    return bytes - bytes / 10 - MIN(margin, bytes / 3);
}

size_t system_memory(const char *root) {
    size_t free_kilobytes = number_in(root, "proc/meminfo", "MemAvailable:");
    size_t machine = free_kilobytes != SIZE_MAX
                         ? free_kilobytes * 1024
                         : (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t group = cgroup_limit(root, "memory", group_memory);
    return MAX(less_margin(MIN(machine, group), MARGIN), (size_t)LEAST);
}

/* A tight limit needs little margin: threads get no heaps of their own, and it is asked again before they
 * start and after a library has loaded. */
static size_t ulimit_left(int resource, const char *label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return SIZE_MAX;
    size_t kilobytes = number_in("/proc/self", "status", label),
           used = kilobytes == SIZE_MAX ? 0 : kilobytes * 1024;
    size_t left = limit.rlim_cur > used ? limit.rlim_cur - used : 1;
    return less_margin(left,
                       left < THREAD_HEAP ? LEAST : MIN(LEAST + (left - THREAD_HEAP) / 2, (size_t)MARGIN));
}

size_t system_ulimit(void) {
    size_t addresses = ulimit_left(RLIMIT_AS, "VmSize:"), data = ulimit_left(RLIMIT_DATA, "VmData:");
    return MIN(addresses, data);
}

size_t system_cpu_quota(const char *root) {
    return cgroup_limit(root, "cpu", group_cores);
}

static long allowed_cores(void) {
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    return 1;
#elif defined(__linux__)
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : sysconf(_SC_NPROCESSORS_ONLN);
#else
    return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

/* The quota is read only once, since that takes several files and this is asked often. */
int system_cores(void) {
    static atomic_size_t known_quota;
    long cores = allowed_cores();
    if (cores <= 1)
        return 1;
    size_t quota = atomic_load(&known_quota);
    if (!quota) {
        quota = system_cpu_quota("");
        atomic_store(&known_quota, quota);
    }
    return (int)MIN((size_t)cores, quota);
}

static void *advised(void *pages, size_t bytes) {
    if (pages == MAP_FAILED)
        return NULL;
    if (bytes >= HUGE_FROM) {
#ifdef __linux__
        madvise(pages, bytes, MADV_HUGEPAGE);
#endif
    }
    return pages;
}

void *system_map(size_t bytes) {
    return advised(mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0), bytes);
}

void system_unmap(void *pages, size_t bytes) {
    munmap(pages, bytes);
}

#ifdef __linux__
bool system_can_remap(void) {
    return true;
}

void *system_remap(void *pages, size_t old_bytes, size_t bytes) {
    return advised(mremap(pages, old_bytes, bytes, MREMAP_MAYMOVE), bytes);
}
#else
bool system_can_remap(void) {
    return false;
}

void *system_remap(void *pages, size_t old_bytes, size_t bytes) {
    (void)pages, (void)old_bytes, (void)bytes;
    return NULL;
}
#endif

#ifdef __APPLE__
typedef struct {
    comparison_with *compare;
    void *user;
} ordering;

static int compare_user_first(void *how, const void *left, const void *right) {
    const ordering *order = how;
    return order->compare(left, right, order->user);
}

void system_sort(void *items, size_t count, size_t size, comparison_with *compare, void *user) {
    qsort_r(items, count, size, &(ordering){compare, user}, compare_user_first);
}
#else
void system_sort(void *items, size_t count, size_t size, comparison_with *compare, void *user) {
    qsort_r(items, count, size, compare, user);
}
#endif
