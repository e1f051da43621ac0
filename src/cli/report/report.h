/* Standard error: the failure, warnings, and the progress line. */
#pragma once

#include "ways.h"

/* These keep the first failure, and give whether all is well. After a newline in the format comes the hint.
 */
bool report_failure(ways_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool report_library(const ways_context *ctx, ways_status status);
#define report_misuse(...) report_failure(WAYS_INVALID, __VA_ARGS__)

/* Whether errors and warnings are lines of JSON. Notes are always plain. */
void report_in_json(bool wanted);

/* Gives a WAYS_INVALID failure another hint, if it mentions `cause`. */
void report_replace_hint(const char *cause, const char *hint);

ways_status report_status(void);
void report_print_failure(void);

/* Prints whole lines, unless they are the same as one of the last few. */
void report_warning(void *unused, const char *message);

/* Draws one line, on a terminal only, once the work has lasted a second. */
void report_progress(const ways_progress *progress);

/* These may be called from a signal handler. */
void report_erase_progress(void);
void report_plainly(const char *words);
void report_error(const char *message);

double seconds_now(void);
