/* An entry is a string of words: a state, then its least score if there are scores, then its amount. The
 * amount is one residue, or the limbs of a whole number. */
#pragma once

#include "count/mates/sweep/course.h"

#define INLINED static inline __attribute__((always_inline))

/* Slots fill the low bits of each word. The first word also has these flags; only the first is ever stored.
 */
enum { SLOT_BITS_IN_WORD = 60, MOST_KEY_WORDS = 6 };
#define STATE_WHOLE ((uint64_t)1 << 63) /* the shape is complete, and the slots are empty */
#define STATE_DEAD ((uint64_t)1 << 62)
#define STATE_CLOSING ((uint64_t)1 << 61) /* it is whole if nothing else is open, and otherwise dead */

typedef struct {
    size_t key_words, words;
    bool scored;
} entry_form;

/* Calls an inlined function with the form as its first argument, as a constant if it is a common one. */
#define WITH_FORM(form, function, ...)                                                                       \
    (HAS_FORM(form, 1, 2)    ? function((entry_form){1, 2, false}, __VA_ARGS__)                              \
     : HAS_FORM(form, 2, 3)  ? function((entry_form){2, 3, false}, __VA_ARGS__)                              \
     : (form).key_words == 1 ? function((entry_form){1, (form).words, (form).scored}, __VA_ARGS__)           \
     : (form).key_words == 2 ? function((entry_form){2, (form).words, (form).scored}, __VA_ARGS__)           \
                             : function(form, __VA_ARGS__))
#define HAS_FORM(form, key, all) ((form).key_words == (key) && (form).words == (all))

INLINED size_t amount_start(entry_form form) {
    return form.key_words + form.scored;
}

/* Entries are too short for a call of memcpy to pay, and the empty statement keeps it from becoming one. */
INLINED void copy_words(uint64_t *to, const uint64_t *from, size_t count) {
    for (size_t k = 0; k < count; k++) {
        to[k] = from[k];
        __asm__("");
    }
}
