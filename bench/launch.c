/* launch REPORT COMMAND...: runs the command, and writes its seconds, its peak kilobytes and its
 * processor time to the report. A child of the Python interpreter would inherit the interpreter's peak, and
 * its slower start. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int count, char **arguments) {
    pid_t child;
    int status;
    struct rusage usage;
    double start = now();
    if (count < 3 || posix_spawnp(&child, arguments[2], NULL, NULL, arguments + 2, environ) != 0 ||
        wait4(child, &status, 0, &usage) < 0)
        return 127;
    double seconds = now() - start;
    FILE *report = fopen(arguments[1], "w");
    if (!report)
        return 127;
    double busy = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                  (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
    fprintf(report, "%.9f %ld %.6f\n", seconds, usage.ru_maxrss, busy);
    return fclose(report) == 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 128;
}
