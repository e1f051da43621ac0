/* What this process may use of the machine. */
#pragma once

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
