#include "count/chain/matrix.h"

static bool multiply(ways_context *ctx, vector *state, const vector *columns, mpz_t number) {
    vector product = {.modulus = state->modulus};
    bool done = true;
    for (size_t c = 0; done && c < vector_size(state); c++)
        done = vector_dot(ctx, state, &columns[c], 0, number) && vector_push(ctx, &product, number);
    SWAP(*state, product);
    vector_free(ctx, &product);
    return done;
}

/* Row r of the matrix is the unit vector r after one step, and row r of a square is the last power's row r
 * times that power. */
static bool add_power(ways_context *ctx, const chain *links, matrix_powers *columns, mpz_t number) {
    size_t size = links->states, first = columns->count;
    stepper *steps = first ? NULL : stepper_new(ctx, links);
    vector row = {.modulus = links->modulus};
    bool done = (first || steps) && memory_fits(ctx, (double)size * (double)size * sizeof(uint64_t));
    for (size_t c = 0; done && c < size; c++)
        done = LIST_PUSH(ctx, columns, row);
    for (size_t r = 0; done && r < size; r++) {
        const vector *last = first ? columns->at + first - size : NULL;
        for (size_t c = 0; done && c < size; c++) {
            if (last)
                vector_get(&last[c], r, number);
            else
                mpz_set_ui(number, c == r);
            done = vector_push(ctx, &row, number);
        }
        done = done && (last || stepper_step(steps, &row));
        for (size_t c = 0; done && c < size; c++) {
            if (last)
                done = vector_dot(ctx, &row, &last[c], 0, number);
            else
                vector_get(&row, c, number);
            done = done && vector_push(ctx, &columns->at[first + c], number);
        }
        done = done && (!last || context_poll(ctx, "squaring a matrix", (double)r / (double)size));
        vector_free(ctx, &row);
    }
    stepper_free(steps);
    return done;
}

bool matrix_term(ways_context *ctx, const chain *links, matrix_powers *columns, int64_t k, mpz_t term) {
    size_t size = links->states;
    vector state = {.modulus = links->modulus}, finish = state;
    bool done = vector_set(ctx, &state, links->start, size) && vector_set(ctx, &finish, links->finish, size);
    for (size_t bit = 0; done && size && k >> bit; bit++) {
        if (columns->count == bit * size)
            done = add_power(ctx, links, columns, term);
        done = done && (!(k >> bit & 1) || multiply(ctx, &state, columns->at + bit * size, term));
    }
    done = done && vector_dot(ctx, &state, &finish, 0, term);
    vector_free(ctx, &state);
    vector_free(ctx, &finish);
    return done;
}

void matrix_powers_free(ways_context *ctx, matrix_powers *columns) {
    for (size_t k = 0; k < columns->count; k++)
        vector_free(ctx, &columns->at[k]);
    LIST_FREE(ctx, columns);
}
