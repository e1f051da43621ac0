/* UTF-8, without the C locale, which belongs to the program that uses the library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UNICODE_INVALID = 0x110000 };

/* Reads one character from size > 0 bytes and returns its length. A stray byte is UNICODE_INVALID. */
size_t utf8_decode(const char *text, size_t size, uint32_t *code);

/* Writes at most four bytes and returns how many. */
size_t utf8_encode(uint32_t code, char *out);

bool unicode_is_control(uint32_t code);

/* Whether it is an accent or a part of a Hangul syllable that belongs in the letter before it, or an
 * invisible mark. The vowel signs of Thai or Hindi have no width either, but are characters in their own
 * right. */
bool unicode_is_detached(uint32_t code);

/* Columns on a terminal: 0, 1 or 2. */
int unicode_width(uint32_t code);
size_t utf8_width(const char *text, size_t size);
