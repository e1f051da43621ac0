/* The count of paths through the vector kernel. */
#pragma once

#include "count/routes/plain.h"

/* Whether every move is one step right or down, every place is given by characters or by a list of cells, and
 * the modulus is at most 2^31. */
bool paths_bands_apply(const paths_pass *pass);

/* As paths_count_plain. A streamed map is taken straight from its bytes wherever its rows are clean. */
bool paths_count_bands(paths_pass *pass, mpz_t answer);
