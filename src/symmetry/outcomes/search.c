#include "symmetry/outcomes/search.h"

#include "count/count.h"
#include "lang/evaluate/evaluate.h"
#include "outcome/space.h"
#include "symmetry/group/renamings.h"
#include "symmetry/outcomes/images.h"

#include <inttypes.h>

/* In cells, over all the outcomes: those that are tried before any count, and the most that are gone through.
 */
enum { FIRST_CELLS = 1 << 16, MOST_CELLS = 1 << 27, LONGEST_EXAMPLE = 300 };

typedef struct {
    ways_context *ctx;
    const motion_group *group;
    const problem *question;
    space *all; /* also the outcomes that are not best */
    outcome_mover mover;
    outcome item;
    int64_t values[2]; /* its goal and its statistic */
    mpq_t number;
} search;

static bool evaluate_values(search *self, const outcome *item, int64_t values[2]) {
    const model *parsed = self->question->model;
    const uint32_t *symbols = mover_symbols(&self->mover, item);
    if (parsed->goal.expression && !evaluate_goal(self->ctx, self->question, symbols, self->number))
        return false;
    values[0] = mpz_get_si(mpq_numref(self->number));
    values[1] = 0;
    return !parsed->statistic || evaluate_statistic(self->ctx, self->question, symbols, &values[1]);
}

static void write_example(search *self, const outcome *item, text *out) {
    text whole = {.ctx = self->ctx};
    space_write(self->all, item, &whole);
    size_t size = MIN(whole.count, LONGEST_EXAMPLE);
    while (size < whole.count && (whole.at[size] & 0xC0) == 0x80) /* inside a character */
        size++;
    text_format(out, "`%.*s%s`", (int)size, text_string(&whole), size < whole.count ? "..." : "");
    text_free(&whole);
}

static const char *motion_name(const search *self, motion moved) {
    bool in_line = self->question->model->family == FAMILY_SEQUENCE;
    if (moved.transposes ^ moved.flips[AXIS_ROWS] ^ moved.flips[AXIS_COLUMNS])
        return "a reflection";
    return motion_is_still(moved)                                  ? "a renaming"
           : in_line || moved.transposes || moved.flips[AXIS_ROWS] ? "a rotation"
                                                                   : "a shift";
}

/* `image` is NULL if it cannot be written, and `values` if it is no outcome. */
static bool fail_example(search *self, motion moved, const outcome *image, const int64_t *values) {
    size_t which = values && values[0] == self->values[0];
    text example = {.ctx = self->ctx};
    text_format(&example, "%s takes the outcome ", motion_name(self, moved));
    write_example(self, &self->item, &example);
    text_add(&example, image ? " to " : " to edges that the board does not have");
    if (image)
        write_example(self, image, &example);
    if (values)
        text_format(&example, ", and changes %s from %" PRId64 " to %" PRId64, which ? "--by" : "the goal",
                    self->values[which], values[which]);
    else if (image)
        text_add(&example, ", which is not one");
    message_fail(self->ctx, WAYS_INVALID, self->question->model->merging,
                 "%s\n`up to` needs rules and values that have the symmetry", text_string(&example));
    text_free(&example);
    return false;
}

static bool check_image(search *self, motion moved, size_t renamed) {
    int64_t values[2];
    if (!mover_apply(&self->mover, &self->item, moved, renamed))
        return fail_example(self, moved, NULL, NULL);
    if (!space_check(self->all, &self->mover.image)) {
        if (self->ctx->status != WAYS_REJECTED)
            return false;
        context_recover(self->ctx);
        return fail_example(self, moved, &self->mover.image, NULL);
    }
    return evaluate_values(self, &self->mover.image, values) &&
           ((values[0] == self->values[0] && values[1] == self->values[1]) ||
            fail_example(self, moved, &self->mover.image, values));
}

static bool check_images(search *self) {
    bool renames = self->question->model->up_to & UP_TO_RENAMING && self->question->symbols.count > 1;
    bool ok = context_poll(self->ctx, "checking the symmetry", -1) &&
              evaluate_values(self, &self->item, self->values);
    motion moved;
    for (size_t k = 0; ok && motions_generator(self->group, k, &moved); k++)
        ok = motion_is_still(moved) || check_image(self, moved, SIZE_MAX);
    for (size_t k = 0; ok && renames && k < RENAMING_GENERATORS; k++)
        ok = check_image(self, (motion){0}, k);
    return ok;
}

/* The first outcomes in order are much alike, so before giving up it looks for an example among random ones.
 */
static bool can_finish(search *self) {
    const outcome_form *form = space_form(self->all);
    mpz_t total;
    mpz_init(total);
    bool ok = count_problem(self->ctx, form->question, &(count_options){.modulus = EXACT}, total);
    bool few = mpz_cmp_ui(total, MOST_CELLS / form->cells) <= 0;
    mpz_clear(total);
    for (size_t k = 0; ok && !few && k < MIN(FIRST_CELLS / form->cells + 1, 256); k++)
        ok = space_sample(self->all, 0, k, 1, &self->item) && check_images(self);
    return ok &&
           (few ||
            fail_at(self->ctx, WAYS_LIMIT, self->question->model->merging,
                    "there are too many outcomes to check this symmetry on each, and it does not "
                    "follow from local rules and totals\ntry a smaller size, or rules on few cells each"));
}

/* A tiling's images must be known to be tilings before they can be put in order. */
static bool go_through(search *self, bool checks, class_visitor *visit, void *job) {
    size_t untried = FIRST_CELLS / space_form(self->all)->cells + 1;
    bool ok = true, found = true, first;
    while (ok && space_next(self->all, &self->item, &found) && found)
        if (checks)
            ok = check_images(self) && (--untried || can_finish(self));
        else
            ok = context_poll(self->ctx, "counting classes", -1) &&
                 mover_is_first(&self->mover, &self->item, &first) &&
                 (!first || (evaluate_values(self, &self->item, self->values) &&
                             visit(job, self->values[0], self->values[1])));
    return context_ok(self->ctx);
}

static bool search_once(ways_context *ctx, const motion_group *group, class_visitor *visit, void *job) {
    model unranked = *group->question->model;
    problem plain = *group->question;
    unranked.goal = (goal_form){0};
    unranked.statistic = NULL;
    plain.model = &unranked;
    search self = {.ctx = ctx, .group = group, .question = group->question, .all = space_new(ctx, &plain)};
    mpq_init(self.number);
    bool ok = self.all && mover_open(space_form(self.all), group, &self.mover) &&
              go_through(&self, !visit, visit, job);
    mpq_clear(self.number);
    mover_close(&self.mover);
    outcome_free(ctx, &self.item);
    space_free(self.all);
    return ok;
}

bool search_classes(ways_context *ctx, const motion_group *group, class_visitor *visit, void *job) {
    if ((int128)group->question->rows * group->question->columns > MOST_CELLS)
        return fail_at(ctx, WAYS_LIMIT, group->question->model->merging,
                       "there are too many cells to check this symmetry\nwith rules, try at most 2^22 cells");
    return search_once(ctx, group, NULL, NULL) && (!visit || search_once(ctx, group, visit, job));
}
