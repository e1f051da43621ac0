/* What this process may use of the machine, and the calls that differ between operating systems. All other
 * files keep to POSIX. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Where `root` is asked for, /proc and /sys are read under it: it is "", but for tests. */

/* Bytes that can be had without being slowed or killed: the least of free memory and the cgroup's limits,
 * less a margin. */
size_t system_memory(const char *root);

/* Bytes that can be had before `ulimit -v` or `-d` makes an allocation fail, less a margin; or SIZE_MAX. */
size_t system_ulimit(void);

/* How many cores the cgroup's quota of CPU time keeps busy, rounded up; or SIZE_MAX. */
size_t system_cpu_quota(const char *root);

/* The cores that this process may run on, and has the quota for. */
int system_cores(void);

/* Zeroed pages, or NULL. Large runs of them are huge pages where the system has those. */
void *system_map(size_t bytes);
void system_unmap(void *pages, size_t bytes);

/* Only some systems can add zeroed pages without a copy. On failure it gives NULL, and the pages stay. */
bool system_can_remap(void);
void *system_remap(void *pages, size_t old_bytes, size_t bytes);

/* As qsort, but `compare` is also given `user`. */
typedef int comparison_with(const void *left, const void *right, void *user);
void system_sort(void *items, size_t count, size_t size, comparison_with *compare, void *user);
