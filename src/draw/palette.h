/* The colours of every picture. Colour 0 is neutral, the next few are taken in turn, and the rest are only
 * for what is named after them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ROUTE_FILL = 2 };

typedef struct {
    const char *fills[2]; /* light and dark, as `#rrggbb` */
    int backgrounds[2];   /* the same, of the 256 colours of xterm */
    bool deep;            /* its label must be white */
    const char *names[2];
} paint;

extern const paint palette[];

uint8_t palette_in_turn(size_t number);

/* The colour of this name, in any case; 0 if there is none. */
uint8_t palette_named(const char *name, size_t size);
