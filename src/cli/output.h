/* Where the answers go. Lines are shown as they come, but those that come fast share a system call. A file is
 * written as FILE.partial, and takes FILE's place only on success. */
#pragma once

#include "ways.h"

/* NULL or "-" is standard output. With `keeps_partial`, the lines written before a failure are kept. */
bool output_open(const char *name, bool keeps_partial);

/* A ways_write_callback. Unless `at_once` is NULL, the lines wait for no others. */
bool output_write(void *at_once, const char *bytes, size_t size);

void output_print(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool output_flush(void);
bool output_is_terminal(void);

/* Whether a line of progress would be drawn over a line that is not yet whole. */
bool output_is_in_the_way(void);

/* Takes the status of the work, and gives that of the command. */
ways_status output_close(ways_status status);

/* Tells where the lines before a failure are, if they were kept. */
void output_tell_of_partial(void);

/* For a signal handler, in place of output_close. False if a file is being written this very moment. */
bool output_abandon(void);
