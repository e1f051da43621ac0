/* What the name after --output stands for: one of our descriptors, a stream, or a file to be replaced. */
#pragma once

#include "arguments.h"

#include <limits.h>

typedef struct {
    char target[PATH_MAX];       /* the name, with the links at its end followed */
    char partial[PATH_MAX + 32]; /* written in its stead; empty if the target is written directly */
} destination;

/* Fails if --output names the model's file or the input's, under any spelling. */
bool destination_spares_sources(void);

/* Returns the descriptor to write to, or -1 with errno set. */
int destination_open(destination *where, const char *name);

/* Closes the partial file and puts it in the target's place, so that a power cut leaves the old file or the
 * new. False with errno set; `partial` is empty if the file did get there. */
bool destination_replace(destination *where, int file);
