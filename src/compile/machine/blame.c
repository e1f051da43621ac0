/* Which rule makes the states many. */
#include "compile/machine/parts.h"

#include <string.h>

/* The bits that say what single cells may hold are shared among the residuals that name those cells. */
static double bits_due_to(const machine *self, size_t index, size_t sharers) {
    const word_list *moving = &self->rules.residuals.at[index].moving;
    double bits = (double)self->fields.at[residual_field(&self->rules, index)].bits.count;
    for (size_t k = 0; k < moving->count; k++)
        bits += (double)(self->fields.at[cells_field(moving->at[k])].bits.count *
                         (size_t)self->rules.sweep.width) /
                (double)(moving->count * sharers);
    return bits;
}

span machine_blame(const machine *self) {
    const problem *question = self->rules.question;
    const residual *residuals = self->rules.residuals.at;
    span blamed =
        question->tiles.count ? question->tiles.at[question->tiles.count - 1].where : question->model->shape;
    size_t sharers = 0;
    double most = 0, bits = 0;
    for (int64_t offset = 0; question->tiles.count && offset < self->rules.sweep.width; offset++)
        most += (double)self->fields.at[cells_field(offset)].bits.count;
    for (size_t k = 0; k < self->rules.residuals.count; k++)
        sharers += residuals[k].moving.count > 0;
    for (size_t k = 0; k < self->rules.residuals.count; k++) {
        bool same_rule = k > 0 && residuals[k - 1].where.offset == residuals[k].where.offset;
        bits = (same_rule ? bits : 0) + bits_due_to(self, k, sharers);
        if (bits > most) {
            most = bits;
            blamed = residuals[k].where;
        }
    }
    return blamed;
}

bool machine_blame_memory(const machine *self) {
    ways_context *ctx = self->rules.ctx;
    if (!ctx->out_of_memory)
        return false;
    char cause[MESSAGE_SIZE / 4];
    const char *headline = ctx->message + (strncmp(ctx->message, "error: ", 7) == 0 ? 7 : 0);
    if (headline == ctx->message)
        return false;
    size_t length = MIN(strcspn(headline, "\n"), sizeof cause - 1);
    memcpy(cause, headline, length);
    cause[length] = '\0';
    context_recover(ctx);
    (void)fail_at(ctx, WAYS_LIMIT, machine_blame(self),
                  "this makes too many states: %s\nit has the most to remember; try smaller sizes, or raise "
                  "--max-memory if the machine has more",
                  cause);
    ctx->out_of_memory = true;
    return false;
}
