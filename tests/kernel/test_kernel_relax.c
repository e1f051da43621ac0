/* The rows that only fall, in each width, against a loop over 64-bit numbers. */
#include "kernel/relax/relax.h"
#include "support/kernel_testing.h"

#include <string.h>

enum { LONGEST = 200 };

static int64_t random_up_to(uint64_t *seed, int64_t ceiling) {
    return kernel_random(seed) % 8 ? (int64_t)(kernel_random(seed) % (2 * (uint64_t)ceiling)) - ceiling
                                   : ceiling;
}

/* The row that is written begins `lag` numbers after the one that is read. */
static void check_row(const relax_kernel *kernel, size_t count, size_t lag, uint64_t seed) {
    size_t length = count + lag, size = kernel->bytes;
    char *row = kernel_allocate(length, size);
    int64_t *plain = kernel_allocate(length, sizeof *plain);
    kernel->clear(row, length);
    for (size_t k = 0; k < length; k++) {
        plain[k] = random_up_to(&seed, kernel->ceiling);
        kernel->level(row + k * size, plain[k], 1);
    }
    int64_t price = lag < count ? 3 : random_up_to(&seed, kernel->ceiling),
            level = random_up_to(&seed, kernel->ceiling);
    kernel->row(row + lag * size, row, price, count);
    kernel->level(row, level, count / 2);
    for (size_t k = 0; k < count; k++)
        plain[lag + k] = MIN(plain[lag + k], plain[k] + price);
    for (size_t k = 0; k < length; k++)
        kernel_check(kernel->read(row + k * size) == (k < count / 2 ? MIN(plain[k], level) : plain[k]),
                     "number %zu of %zu differs, with %zu bytes and a lag of %zu", k, count, size, lag);
    free(row);
    free(plain);
}

static void check_set(isa set) {
    for (relax_width width = 0; width < RELAX_WIDTHS; width++) {
        const relax_kernel *kernel = relax_kernel_for(set, width);
        for (size_t count = 0; count <= LONGEST; count++) {
            check_row(kernel, count, count, count);
            check_row(kernel, 3 * count, RELAX_LAG_BYTES / kernel->bytes + count % 3, count);
        }
    }
}

int main(void) {
    kernel_test_each(check_set);
    return 0;
}
