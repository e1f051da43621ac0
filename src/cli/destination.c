#include "destination.h"

#include "report/report.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PARTIALS = 1000, MOST_LINKS = 40 };

static bool is_named(const struct stat *facts, const char *name) {
    struct stat other;
    return name && stat(name, &other) == 0 && facts->st_dev == other.st_dev && facts->st_ino == other.st_ino;
}

static bool is_open_as(const struct stat *facts, int descriptor) {
    struct stat other;
    return fstat(descriptor, &other) == 0 && facts->st_dev == other.st_dev && facts->st_ino == other.st_ino;
}

/* A terminal or /dev/null may well be both read and written. */
bool destination_spares_sources(void) {
    const char *name = asked.output;
    struct stat facts;
    if (!name || strcmp(name, "-") == 0 || stat(name, &facts) != 0 || !S_ISREG(facts.st_mode))
        return true;
    bool is_model =
        asked.command != COMMAND_MODELS &&
        (is_standard_stream(asked.model) ? is_open_as(&facts, STDIN_FILENO) : is_named(&facts, asked.model));
    if (!is_model && !is_named(&facts, asked.input) && !is_open_as(&facts, STDIN_FILENO))
        return true;
    return report_misuse("--output %s would overwrite the %s\nwrite the answer to another file", name,
                         is_model ? "model" : "input");
}

/* No file that is there is overwritten: it may hold an earlier run's finished terms, or be the input. */
static int create_partial(destination *where) {
    int file = -1;
    for (int number = 1; file < 0 && number <= MOST_PARTIALS && (number == 1 || errno == EEXIST); number++) {
        snprintf(where->partial, sizeof where->partial, number == 1 ? "%s.partial" : "%s.partial-%d",
                 where->target, number);
        file = open(where->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (file < 0)
        where->partial[0] = '\0';
    return file;
}

static char *last_part(char *path) {
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Follows links until the target is a file, or is absent, or is a link in /proc, where /dev/stderr and
 * /dev/fd/N lead. Such a link stands for an open file and not for a name, and sets *is_open. */
static bool find_target(destination *where, const char *name, bool *is_open) {
    char text[PATH_MAX], *from = where->target;
    struct stat facts, proc;
    for (int links = 0; links <= MOST_LINKS; links++) {
        size_t room = (size_t)(where->target + PATH_MAX - from);
        if ((size_t)snprintf(from, room, "%s", name) >= room)
            break;
        if (lstat(where->target, &facts) != 0 || !S_ISLNK(facts.st_mode))
            return true;
        *is_open = lstat("/proc/self", &proc) == 0 && proc.st_dev == facts.st_dev;
        ssize_t length = *is_open ? -1 : readlink(where->target, text, sizeof text - 1);
        if (length < 0)
            return *is_open;
        text[length] = '\0';
        name = text;
        from = *text == '/' ? where->target : last_part(where->target);
    }
    errno = ENAMETOOLONG;
    return false;
}

/* A file that is already open for our output is written where it stands, since it may be a log. */
int destination_open(destination *where, const char *name) {
    struct stat facts;
    bool exists = stat(name, &facts) == 0, is_open = false;
    if ((!exists && (errno != ENOENT || !*name)) || !find_target(where, name, &is_open))
        return -1;
    if (!exists)
        return create_partial(where);
    int descriptor = is_open ? (int)strtol(last_part(where->target), NULL, 10) : -1;
    if (is_open && is_open_as(&facts, descriptor))
        return descriptor;
    for (descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (!S_ISDIR(facts.st_mode) && is_open_as(&facts, descriptor))
            return descriptor;
    if (is_open || !S_ISREG(facts.st_mode))
        return open(name, O_WRONLY | O_CLOEXEC | (is_open ? O_APPEND : 0));
    int file = access(name, W_OK) == 0 ? create_partial(where) : -1;
    if (file >= 0)
        fchmod(file, facts.st_mode & 0777);
    return file;
}

/* A folder that may not be read, or whose file system cannot sync one, is left as it is. */
static bool sync_folder_of(char *path) {
    int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return true;
    bool done = fsync(folder) == 0 || errno == EINVAL;
    return close(folder) == 0 && done;
}

bool destination_replace(destination *where, int file) {
    if (fsync(file) != 0 || close(file) != 0 || rename(where->partial, where->target) != 0)
        return false;
    where->partial[0] = '\0';
    return sync_folder_of(where->target);
}
