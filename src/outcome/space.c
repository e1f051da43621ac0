/* What all families share: ranks are checked against the total, and a draw is a random rank. */
#include "outcome/space.h"

#include "count/eliminate/order/visits.h"
#include "lang/evaluate/evaluate.h"
#include "outcome/filling/filling.h"
#include "outcome/random.h"
#include "outcome/read.h"
#include "outcome/route/network.h"
#include "outcome/route/route.h"

/* A batch is large enough to make a pass over the counts worth its time, and leaves them most of the memory.
 */
enum { LARGEST_BATCH = 1 << 14, MOST_BATCH_BYTES = 256 << 20, BATCH_SHARE = 8 };

struct space {
    outcome_form form;
    outcome_family *family;
    outcome_reader *reader;
    mpz_srcptr total; /* NULL until it is counted */
    space *by_weight; /* what is drawn from if there are weights, or a better order; NULL until then */
};

space *space_of(ways_context *ctx, const problem *question, outcome_family *(*make)(const outcome_form *)) {
    space *all = memory_new(ctx, 1, sizeof *all);
    if (all && form_open(ctx, question, &all->form))
        all->family = make(&all->form);
    if (all && all->family)
        return all;
    space_free(all);
    return NULL;
}

static outcome_family *routes_by_weight(const outcome_form *form) {
    return network_family_new(form, ROUTES_BY_WEIGHT);
}

static outcome_family *some_best_routes(const outcome_form *form) {
    return network_family_new(form, ROUTES_ANY_BEST);
}

space *space_of_some_best(ways_context *ctx, const problem *question) {
    if (visits_are_searched(question))
        return space_of(ctx, question, filling_family_in_any_order);
    return question->model->family == FAMILY_PATHS && goal_is_best(&question->model->goal)
               ? space_of(ctx, question, some_best_routes)
               : space_new(ctx, question);
}

space *space_new(ways_context *ctx, const problem *question) {
    if (!evaluate_goal_cells(ctx, question))
        return NULL;
    return space_of(ctx, question,
                    question->model->family == FAMILY_PATHS ? route_family_new : filling_family_new);
}

void space_free(space *all) {
    if (!all)
        return;
    space_free(all->by_weight);
    if (all->family)
        all->family->free(all->family);
    outcome_reader_free(all->reader);
    form_close(&all->form);
    memory_free(all->form.ctx, all);
}

const outcome_form *space_form(const space *all) {
    return &all->form;
}

bool space_next(space *all, outcome *item, bool *found) {
    return all->family->next(all->family, item, found);
}

bool space_show(space *all, outcome *item, bool *found) {
    return (all->family->show ? all->family->show : all->family->next)(all->family, item, found);
}

static bool count_once(space *all) {
    if (!all->total)
        all->total = all->family->count(all->family, family_allowance(all->family));
    return all->total;
}

/* Whether GMP can have the memory for so many numbers as long as the total. */
static bool has_room_for_ranks(const space *all, size_t count) {
    return memory_fits(all->form.ctx, (double)count * (double)(mpz_size(all->total) * sizeof(mp_limb_t)));
}

bool space_count(space *all, mpz_t total) {
    if (!count_once(all) || !has_room_for_ranks(all, 1))
        return false;
    mpz_set(total, all->total);
    return true;
}

size_t space_batch(space *all) {
    enum { OVERHEAD = 256 };
    double room = (double)MIN(MOST_BATCH_BYTES, memory_limit(all->form.ctx) / BATCH_SHARE);
    return (size_t)MAX(MIN(room / (all->family->outcome_size + OVERHEAD), LARGEST_BATCH), 1);
}

/* One block, in which the ranks follow the descents. They are copies of `ranks`, or all 0 without it. */
static descent_batch new_batch(const space *all, size_t count, mpz_srcptr ranks) {
    size_t size = mpz_size(all->total);
    descent *descents = memory_new(all->form.ctx, count, sizeof *descents + size * sizeof(mp_limb_t));
    for (size_t k = 0; descents && k < count; k++) {
        descents[k].rank = (mp_limb_t *)(descents + count) + k * size;
        descents[k].size = (mp_size_t)(ranks ? mpz_size(ranks + k) : size);
        if (ranks)
            mpz_export(descents[k].rank, NULL, -1, sizeof(mp_limb_t), 0, 0, ranks + k);
    }
    return (descent_batch){.at = descents, .count = count, .ranks = !ranks};
}

static bool unrank_in_range(space *all, mpz_srcptr ranks, size_t count, outcome *items) {
    if (!count)
        return true;
    descent_batch batch = new_batch(all, count, ranks);
    bool done = batch.at && all->family->unrank(all->family, &batch, items);
    memory_free(all->form.ctx, batch.at);
    return done;
}

static void write_briefly(text *out, const mpz_t number) {
    enum { SHOWN = 20, LONGEST = 4 * SHOWN };
    text digits = {.ctx = out->ctx};
    text_integer(&digits, number);
    if (digits.count <= LONGEST)
        text_add(out, text_string(&digits));
    else
        text_format(out, "%.*s...%s (%zu digits)", SHOWN, digits.at, digits.at + digits.count - SHOWN,
                    digits.count);
    text_free(&digits);
}

static bool fail_rank(space *all, const mpz_t rank) {
    ways_context *ctx = all->form.ctx;
    text message = {.ctx = ctx};
    text_add(&message, "rank ");
    write_briefly(&message, rank);
    if (mpz_sgn(rank) < 0) {
        text_add(&message, " is negative");
    } else {
        text_add(&message, " is past the end: the number of outcomes is ");
        write_briefly(&message, all->total);
    }
    message_fail(ctx, mpz_sgn(rank) < 0 ? WAYS_INVALID : WAYS_LIMIT, (span){0}, "%s\nranks count from 0",
                 text_string(&message));
    text_free(&message);
    return false;
}

bool space_unrank(space *all, mpz_srcptr ranks, size_t count, outcome *items, size_t *done) {
    *done = 0;
    if (count && mpz_sgn(ranks) >= 0 && !count_once(all))
        return false;
    size_t good = 0;
    while (good < count && mpz_sgn(ranks + good) >= 0 && mpz_cmp(ranks + good, all->total) < 0)
        good++;
    if (!unrank_in_range(all, ranks, good, items))
        return false;
    *done = good;
    return good == count || fail_rank(all, ranks + good);
}

bool space_rank(space *all, const outcome *items, size_t count, mpz_ptr ranks, size_t *done) {
    *done = 0;
    if (!count)
        return true;
    /* A wrong outcome should not wait for the count; and a right one shows that the total is not 0. */
    if (((!all->total || !mpz_sgn(all->total)) && !space_check(all, items)) || !count_once(all))
        return false;
    descent_batch batch = new_batch(all, count, NULL);
    bool ranked = batch.at && all->family->rank(all->family, &batch, items) && has_room_for_ranks(all, count);
    for (mpz_t view; ranked && *done < batch.count; ++*done)
        mpz_set(ranks + *done, mpz_roinit_n(view, batch.at[*done].rank, batch.at[*done].size));
    memory_free(all->form.ctx, batch.at);
    if (ranked && *done < count && space_check(all, items + *done))
        return fail_with(all->form.ctx, WAYS_LIMIT,
                         "this outcome obeys the rules, but was not counted\nthis is a fault in ways");
    return ranked && *done == count;
}

static bool fail_to_draw(const space *all) {
    return fail_at(all->form.ctx, WAYS_LIMIT, all->form.question->model->shape,
                   "there is no outcome to sample\nat this size, nothing obeys all the rules%s",
                   all->form.question->weights.count ? " and weighs more than 0" : "");
}

static bool draw(space *all, uint64_t seed, uint64_t first, size_t count, outcome *items) {
    ways_context *ctx = all->form.ctx;
    if (!count_once(all))
        return false;
    if (!mpz_sgn(all->total))
        return fail_to_draw(all);
    size_t bytes = count * (mpz_size(all->total) + 2) * sizeof(mp_limb_t);
    mpz_ptr ranks = memory_new(ctx, count, sizeof *ranks);
    bool reserved = ranks && memory_reserve(ctx, bytes);
    for (size_t k = 0; reserved && k < count; k++) {
        mpz_init(ranks + k);
        random_rank(ranks + k, all->total, seed, first + k);
    }
    bool done = reserved && unrank_in_range(all, ranks, count, items);
    for (size_t k = 0; reserved && k < count; k++)
        mpz_clear(ranks + k);
    memory_release(ctx, reserved ? bytes : 0);
    memory_free(ctx, ranks);
    return done;
}

bool space_sample(space *all, uint64_t seed, uint64_t first, size_t count, outcome *items) {
    const problem *question = all->form.question;
    draw_ending ending =
        all->family->draw ? all->family->draw(all->family, seed, first, count, items) : DRAW_BY_RANK;
    if (ending != DRAW_BY_RANK)
        return ending == DRAW_NOTHING ? fail_to_draw(all) : ending == DRAW_DONE;
    if (!question->weights.count && !visits_are_searched(question))
        return draw(all, seed, first, count, items);
    if (!all->by_weight)
        all->by_weight = space_of(all->form.ctx, question,
                                  all->form.family == FAMILY_PATHS ? routes_by_weight
                                  : question->weights.count        ? filling_family_by_weight
                                                                   : filling_family_in_any_order);
    if (all->by_weight && draw(all->by_weight, seed, first, count, items))
        return true;
    space_free(all->by_weight); /* so that a negative weight, too, leaves the space fit for use */
    all->by_weight = NULL;
    return false;
}

bool space_check(space *all, const outcome *item) {
    return all->family->check(all->family, item);
}

bool space_read(space *all, const source *typed, outcome *item) {
    if (!all->reader)
        all->reader = outcome_reader_new(&all->form);
    return all->reader && outcome_read(all->reader, typed, item);
}

bool space_write(space *all, const outcome *item, text *out) {
    return form_write(&all->form, item, out);
}
