/* Errors and warnings under `--format json`. */
#pragma once

#include "ways.h"

enum { MESSAGE_ROOM = 4096, JSON_MESSAGE_ROOM = 2 * MESSAGE_ROOM + 256 }; /* an escape takes two bytes */

/* Writes the message's parts as one line. A signal handler may call it. */
void json_message(const char *message, bool is_error, char line[JSON_MESSAGE_ROOM]);
