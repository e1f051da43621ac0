/* Ctrl-C, the signals that end a job, and --timeout. The library is asked to stop, and saves its work. If it
 * does not come back soon, as from one product of huge numbers, or at a second signal, the handler ends the
 * process.
 */
#pragma once

#include "ways.h"

/* `timeout` is 0 for none. A count that is `saving` checkpoints gets longer to stop. */
void stop_watch(double timeout, bool saving);
bool stop_is_wanted(void);

/* If a signal came, dies of it, so that a shell or a scheduler sees why. */
void stop_obey_signal(void);

/* Ends the process without the library's help, keeping the finished lines. It returns only if they are being
 * written this very moment. */
void stop_now(void);
