/* "Did you mean": the known word that is nearest to a mistyped one. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *typed;
    size_t length;
    const char *nearest; /* NULL while no word is near enough */
    size_t distance;
    char hint[96];
} suggestion;

/* Keeps the pointer, as it does those of the words that are offered. */
suggestion suggest_begin(const char *typed, size_t length);

/* Of words that are equally near, the first stands. */
void suggest_offer(suggestion *search, const char *word);
void suggest_offer_all(suggestion *search, const char *const *words, size_t count);

/* "did you mean `word`?", which lives in the suggestion; or `otherwise`, if no word is near. */
const char *suggest_hint(suggestion *search, const char *otherwise);
