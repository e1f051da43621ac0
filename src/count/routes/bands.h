/* The count of paths through the vector kernel (kernel/path.h). A map must have the sizes of `paths`.
 *
 * Characters are classified straight from the read buffer, which also finds any that is not in the model's
 * list. On a large file, threads take the bands in turn, read their own rows, and follow each other across
 * the map. A row that is not just ASCII characters and a line end goes through the ordinary reader, and in a
 * file one thread does the rest of the map from there on. */
#pragma once

#include "count/routes/plain.h"

/* Whether every move is one step right or down, every place is given by characters or by a list of cells, and
 * the modulus is at most 2^31. */
bool paths_bands_apply(const paths_pass *pass);

/* As paths_count_plain. A streamed map is taken straight from its bytes wherever its rows are clean. */
bool paths_count_bands(paths_pass *pass, mpz_t answer);
