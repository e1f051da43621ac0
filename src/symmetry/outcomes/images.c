#include "symmetry/outcomes/images.h"

#include "symmetry/group/renamings.h"

#include <string.h>

bool mover_open(const outcome_form *form, const motion_group *group, outcome_mover *mover) {
    size_t numbers = MAX(form->cells, form->question->symbols.count);
    *mover = (outcome_mover){.form = form, .group = group};
    if (!form_make_room(form, &mover->image) ||
        !(mover->numbers = memory_new(form->ctx, numbers, sizeof *mover->numbers)))
        return false;
    memset(mover->numbers, 0xFF, numbers * sizeof *mover->numbers);
    for (size_t k = 0; form->family == FAMILY_TILES && k < COUNT_OF(mover->choices); k++)
        if (!(mover->choices[k] = memory_new(form->ctx, form->cells, sizeof(uint32_t))))
            return false;
    return form->family != FAMILY_TILES || (mover->tiles = tiler_new(form));
}

void mover_close(outcome_mover *mover) {
    if (!mover->form)
        return;
    tiler_free(mover->tiles);
    outcome_free(mover->form->ctx, &mover->image);
    MEMORY_FREE_ALL(mover->form->ctx, mover->numbers, mover->choices[0], mover->choices[1]);
}

/* Numbers what it is shown from 0, as it first meets it. */
static uint32_t renumber(outcome_mover *mover, uint32_t shown, uint32_t *met) {
    if (shown != NO_ID && mover->numbers[shown] == NO_ID)
        mover->numbers[shown] = (*met)++;
    return shown == NO_ID ? NO_ID : mover->numbers[shown];
}

static void forget_numbers(outcome_mover *mover, const uint32_t *shown) {
    for (size_t index = 0; index < mover->form->cells; index++)
        if (shown[index] != NO_ID)
            mover->numbers[shown[index]] = NO_ID;
}

static bool move_edges(outcome_mover *mover, const uint32_t *symbols, motion moved) {
    uint32_t *image = mover->image.symbols.at;
    for (size_t index = 0; index < mover->form->cells; index++)
        image[index] = symbols[index] == NO_ID ? NO_ID : 0;
    for (size_t index = 0; index < mover->form->cells; index++)
        for (uint32_t left = symbols[index] == NO_ID ? 0 : symbols[index]; left; left &= left - 1) {
            size_t owner = index;
            uint32_t bit = motion_apply_to_edge(mover->group, moved, &owner, (uint32_t)__builtin_ctz(left));
            if (bit == NO_ID)
                return false;
            image[owner] |= 1U << bit;
        }
    return true;
}

bool mover_apply(outcome_mover *mover, const outcome *item, motion moved, size_t renamed) {
    if (mover->form->question->model->choice.kind)
        return move_edges(mover, item->symbols.at, moved);
    const outcome_form *form = mover->form;
    outcome *image = &mover->image;
    for (size_t index = 0; index < form->cells; index++) {
        size_t to = motion_apply(mover->group, moved, index);
        uint32_t symbol = item->symbols.at[index];
        image->symbols.at[to] = renamed == SIZE_MAX || symbol == NO_ID
                                    ? symbol
                                    : renaming_generate(renamed, symbol, form->question->symbols.count);
        if (mover->tiles)
            image->tiles.at[to] = item->tiles.at[index];
    }
    if (!mover->tiles)
        return true;
    uint32_t met = 0;
    for (size_t index = 0; index < form->cells; index++)
        image->tiles.at[index] = renumber(mover, image->tiles.at[index], &met);
    forget_numbers(mover, item->tiles.at);
    return true;
}

/* Whether the labels, read through the motion, come before `own`. With renaming, the first of all their
 * renamings stands for them. */
static bool comes_before(outcome_mover *mover, const uint32_t *labels, motion moved, const uint32_t *own) {
    const problem *question = mover->form->question;
    order sweep = order_of_outcomes(question);
    bool renames = question->model->up_to & UP_TO_RENAMING;
    uint32_t met = 0, left = 0, right = 0;
    for (size_t step = 0; left == right && step < mover->form->cells; step++) {
        size_t index = sweep_index(&sweep, step);
        left = labels[motion_apply(mover->group, moved, index)];
        left = renames ? renumber(mover, left, &met) : left;
        right = own[index];
    }
    if (renames)
        forget_numbers(mover, labels);
    return left < right;
}

bool mover_is_first(outcome_mover *mover, const outcome *item, bool *first) {
    uint32_t misfit;
    bool ok = !mover->tiles || tiler_lift(mover->tiles, item, mover->choices[0], &misfit);
    *first = true;
    for (uint64_t k = 0; ok && *first && k < motions_count(mover->group); k++) {
        motion moved = motions_at(mover->group, k);
        if (mover->tiles) {
            (void)mover_apply(mover, item, moved, SIZE_MAX);
            ok = tiler_lift(mover->tiles, &mover->image, mover->choices[1], &misfit);
            *first = !comes_before(mover, mover->choices[1], (motion){0}, mover->choices[0]);
        } else if (mover->form->question->model->choice.kind) {
            (void)mover_apply(mover, item, moved, SIZE_MAX);
            *first = !comes_before(mover, mover->image.symbols.at, (motion){0}, item->symbols.at);
        } else {
            *first = !comes_before(mover, item->symbols.at, moved, item->symbols.at);
        }
        ok = ok && (k % 64 < 63 || context_poll(mover->form->ctx, "comparing images", -1));
    }
    return ok;
}

const uint32_t *mover_symbols(outcome_mover *mover, const outcome *item) {
    uint32_t met = 0;
    for (size_t index = 0; mover->tiles && index < mover->form->cells; index++) {
        uint32_t number = item->tiles.at[index];
        mover->choices[0][index] = number == NO_ID || number == met ? item->symbols.at[index] : 0;
        met += number == met;
    }
    return mover->tiles ? mover->choices[0] : item->symbols.at;
}
