/* Finds values in sound JSON. A value is a pointer to its first character. */
#pragma once

#include "support/testing.h"

/* Both are NULL past the last item. */
const char *json_item(const char *list, size_t index);
const char *json_next(const char *item);

/* Fails the test if there is no such key. */
const char *json_at(const char *object, const char *key);

/* A string without its quotes and backslashes, or a number or a keyword as it is written. */
typedef struct {
    char at[4096];
} json_chars;

json_chars json_read(const char *item);

/* Of a number, or of a string of digits. */
uint64_t json_natural(const char *item);
bool json_is(const char *item, const char *wanted);
