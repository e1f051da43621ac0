/* Which rule makes the states many. */
#include "compile/ground/grounding.h"

#include <string.h>

/* The bits that say what single cells may hold are charged to the rules that name those cells. */
static double bits_due_to(const machine *rules, const field *lane, size_t moving_lanes) {
    double bits = (double)lane->bits.count;
    for (size_t k = 0; k < lane->moving.count; k++)
        bits += (double)(rules->fields.at[cells_field(lane->moving.at[k])].bits.count *
                         (size_t)rules->sweep.width) /
                (double)(lane->moving.count * moving_lanes);
    return bits;
}

span machine_blame(const machine *rules) {
    const problem *question = rules->question;
    span blamed =
        question->tiles.count ? question->tiles.at[question->tiles.count - 1].where : question->model->shape;
    size_t first = cells_field(rules->sweep.width), moving_lanes = 0;
    double most = 0, bits = 0;
    for (size_t k = 1; k < rules->fields.count; k++) {
        moving_lanes += rules->fields.at[k].moving.count > 0;
        most += k < first && question->tiles.count ? (double)rules->fields.at[k].bits.count : 0;
    }
    for (size_t k = first; k < rules->fields.count; k++) {
        const field *lane = &rules->fields.at[k];
        bool same_rule = k > first && lane[-1].info.where.offset == lane->info.where.offset;
        bits = (same_rule ? bits : 0) + bits_due_to(rules, lane, moving_lanes);
        if (bits > most) {
            most = bits;
            blamed = lane->info.where;
        }
    }
    return blamed;
}

bool machine_blame_memory(const machine *rules) {
    ways_context *ctx = rules->ctx;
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
    (void)fail_at(ctx, WAYS_LIMIT, machine_blame(rules),
                  "this makes too many states: %s\nit has the most to remember; try smaller sizes, or raise "
                  "--max-memory if the machine has more",
                  cause);
    ctx->out_of_memory = true;
    return false;
}
