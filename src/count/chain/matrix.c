#include "count/chain/matrix.h"

static bool add_columns(ways_context *ctx, const chain *links, matrix_powers *columns) {
    bool done = memory_fits(ctx, (double)links->states * (double)links->states * sizeof(uint64_t));
    for (size_t k = 0; done && k < links->states; k++)
        done = LIST_PUSH(ctx, columns, (vector){.modulus = links->modulus});
    return done;
}

/* Row r of the matrix is the unit vector r after one step. */
static bool first_power(ways_context *ctx, const chain *links, matrix_powers *columns, mpz_t number) {
    stepper *steps = stepper_new(ctx, links);
    vector row = {.modulus = links->modulus};
    bool done = steps && add_columns(ctx, links, columns);
    for (size_t r = 0; done && r < links->states; r++) {
        vector_free(ctx, &row);
        for (size_t c = 0; done && c < links->states; c++) {
            mpz_set_ui(number, c == r);
            done = vector_push(ctx, &row, number);
        }
        done = done && stepper_step(steps, &row);
        for (size_t c = 0; done && c < links->states; c++) {
            vector_get(&row, c, number);
            done = vector_push(ctx, &columns->at[c], number);
        }
    }
    vector_free(ctx, &row);
    stepper_free(steps);
    return done;
}

static bool square_last(ways_context *ctx, const chain *links, matrix_powers *columns, mpz_t number) {
    size_t size = links->states;
    if (!add_columns(ctx, links, columns))
        return false;
    vector row = {.modulus = links->modulus}, *square = columns->at + columns->count - size;
    const vector *last = square - size;
    bool done = true;
    for (size_t r = 0; done && r < size; r++) {
        vector_free(ctx, &row);
        for (size_t c = 0; done && c < size; c++) {
            vector_get(&last[c], r, number);
            done = vector_push(ctx, &row, number);
        }
        for (size_t c = 0; done && c < size; c++)
            done = vector_dot(ctx, &row, &last[c], 0, number) && vector_push(ctx, &square[c], number);
        done = done && context_poll(ctx, "squaring a matrix", (double)r / (double)size);
    }
    vector_free(ctx, &row);
    return done;
}

static bool multiply(ways_context *ctx, vector *state, const vector *columns, mpz_t number) {
    vector product = {.modulus = state->modulus};
    bool done = true;
    for (size_t c = 0; done && c < vector_size(state); c++)
        done = vector_dot(ctx, state, &columns[c], 0, number) && vector_push(ctx, &product, number);
    SWAP(*state, product);
    vector_free(ctx, &product);
    return done;
}

bool matrix_term(ways_context *ctx, const chain *links, matrix_powers *columns, int64_t k, mpz_t term) {
    size_t size = links->states;
    vector state = {.modulus = links->modulus}, finish = state;
    bool done = vector_set(ctx, &state, links->start, size) && vector_set(ctx, &finish, links->finish, size);
    for (size_t bit = 0; done && size && k >> bit; bit++) {
        if (columns->count == bit * size)
            done = (bit ? square_last : first_power)(ctx, links, columns, term);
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
