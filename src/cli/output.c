#include "output.h"

#include "destination.h"
#include "report/report.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 16 };

static const double HOLD_SECONDS = 0.02;

static struct {
    const char *name;
    int file, error;
    bool keeps_partial, kept;
    bool mid_line; /* the format `oeis` writes its line a term at a time */
    off_t written;
    double last_flush;
    atomic_bool busy; /* claimed by whoever touches the buffer, which may be a signal handler */
    size_t size;
    char buffer[BUFFER_SIZE];
    destination to;
} out;

static bool refuse(int error) {
    return report_failure(WAYS_IO, "cannot write %s: %s", out.name, strerror(error));
}

bool output_open(const char *name, bool keeps_partial) {
    bool standard = !name || strcmp(name, "-") == 0;
    out.name = standard ? "to standard output" : name;
    out.keeps_partial = keeps_partial;
    out.file = standard ? STDOUT_FILENO : destination_open(&out.to, name);
    return out.file >= 0 || refuse(errno);
}

/* The bytes are whole lines or terms, so cutting back to the last call leaves no number half written. */
static void send_lines(const char *bytes, size_t size) {
    for (size_t sent = 0; sent < size && !out.error;) {
        ssize_t count = write(out.file, bytes + sent, size - sent);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){out.file, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            out.error = errno;
        off_t end = out.error && sent ? lseek(out.file, 0, SEEK_CUR) : -1;
        if (end >= (off_t)sent && ftruncate(out.file, end - (off_t)sent) != 0)
            out.keeps_partial = false;
    }
    out.written += out.error ? 0 : (off_t)size;
    if (size && !out.error)
        out.mid_line = bytes[size - 1] != '\n';
}

/* For when the library cannot. After a full disk, cutting back has left room for it. */
static void end_line(void) {
    int error = out.error;
    out.error = 0;
    if (out.mid_line && error != EPIPE)
        send_lines("\n", 1);
    out.error = error;
}

static void send_buffer(void) {
    send_lines(out.buffer, out.size);
    out.size = 0;
}

static bool put(const char *bytes, size_t size, bool at_once) {
    while (atomic_exchange(&out.busy, true)) /* a handler on another thread is ending the process */
        pause();
    double now = seconds_now();
    at_once |= now - out.last_flush >= HOLD_SECONDS || now < out.last_flush;
    if (size <= BUFFER_SIZE - out.size) {
        memcpy(out.buffer + out.size, bytes, size);
        out.size += size;
        size = 0;
    }
    if (size || (at_once && out.size)) {
        if (out.file == STDOUT_FILENO || out.file == STDERR_FILENO)
            report_erase_progress();
        send_buffer();
        send_lines(bytes, size);
        out.last_flush = now;
    }
    atomic_store(&out.busy, false);
    return !out.error || (out.error != EPIPE && refuse(out.error));
}

bool output_write(void *at_once, const char *bytes, size_t size) {
    return put(bytes, size, at_once != NULL);
}

bool output_flush(void) {
    return put("", 0, true);
}

void output_print(const char *format, ...) {
    char lines[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(lines, sizeof lines, format, values);
    va_end(values);
    put(lines, strlen(lines), false);
}

bool output_is_terminal(void) {
    return isatty(out.file);
}

bool output_is_in_the_way(void) {
    return out.mid_line && output_is_terminal();
}

static void settle_partial(void) {
    out.kept = out.to.partial[0] && out.keeps_partial && out.written > 0;
    if (out.to.partial[0] && !out.kept)
        unlink(out.to.partial);
}

ways_status output_close(ways_status status) {
    if (!out.name || out.file < 0)
        return status;
    if (!output_flush() && (status == WAYS_OK || status == WAYS_CANCELLED))
        status = WAYS_IO;
    end_line();
    if (out.error == EPIPE) /* the reader has gone, as `head` does */
        return status == WAYS_IO ? WAYS_OK : status;
    if (!out.to.partial[0])
        return status;
    if (status == WAYS_OK && !destination_replace(&out.to, out.file)) {
        refuse(errno);
        status = WAYS_IO;
    }
    settle_partial();
    return status;
}

void output_tell_of_partial(void) {
    if (!out.kept)
        return;
    report_plainly("note: the finished terms are in ");
    report_plainly(out.to.partial);
    report_plainly("\n");
}

bool output_abandon(void) {
    if (atomic_exchange(&out.busy, true))
        return !out.to.partial[0];
    if (poll(&(struct pollfd){out.file, POLLOUT, 0}, 1, 0) > 0) {
        send_buffer();
        end_line();
    }
    settle_partial();
    return true;
}
