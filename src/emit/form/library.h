/* The helpers that programs may use. */
#pragma once

#include "emit/form/syntax.h"

/* Marks a helper in the target language. Such a one may use only others of its kind. */
enum { NATIVE = 1 << 12 };

/* Of the rows for a name, the first that suits the variant is taken. A native function's name ends in `(`. */
typedef struct {
    const char *names;
    unsigned when; /* with no language, no kind of number or no kind of amount, it is for all of them */
    const char *written;
} helper;

/* Each ends in a row without names. */
extern const helper general_helpers[], number_helpers[], counting_helpers[];

/* `native` is NATIVE or 0. NULL if there is none. */
const helper *helper_find(unsigned variant, unsigned native, const char *name, size_t length);
