#include "lower/linear/walls.h"

#include "base/modular.h"

void arrangement_free(ways_context *ctx, arrangement *space) {
    intern_free(ctx, &space->forms);
    LIST_FREE(ctx, &space->walls, &space->wall_of, &space->demands, &space->congruences);
}

uint32_t arrangement_number(ways_context *ctx, arrangement *space, const int64_t *coefficients) {
    uint32_t words[MOST_COORDINATES];
    for (size_t k = 0; k < space->width; k++) {
        if (coefficients[k] < -LARGEST_COEFFICIENT || coefficients[k] > LARGEST_COEFFICIENT)
            return NO_ID;
        words[k] = (uint32_t)coefficients[k];
    }
    return intern_add(ctx, &space->forms, words, space->width);
}

in_n arrangement_least(const arrangement *space, band part, int sign) {
    const int32_t *form = arrangement_form(space, part.form);
    in_n least = {sign * (int64_t)form[space->width - 1], sign > 0 ? part.least : -part.most};
    for (size_t k = 0; k + 1 < space->width; k++) {
        int64_t times = sign * (int64_t)form[k];
        in_n end = times > 0 ? space->low : space->high;
        least = (in_n){least.slope + times * end.slope, least.constant + times * end.constant};
    }
    return least;
}

/* A wall that only touches the box does so along one of its faces, and those count as walls anyway. */
static bool misses_box(arrangement *space, band part, int sign) {
    in_n least = arrangement_least(space, part, sign);
    if (least.slope > 0)
        space->least = MAX(space->least, (int64_t)wide_floor_divide(-least.constant, least.slope) + 1);
    return ends_at_least_zero(least);
}

/* Divides the form by its common factor, and rounds the constants outwards. */
static band primitive(ways_context *ctx, arrangement *space, band part) {
    const int32_t *form = arrangement_form(space, part.form);
    int64_t common = 0, first = 0, reduced[MOST_COORDINATES];
    for (size_t k = 0; k < space->width && common != 1; k++) {
        first = first ? first : form[k];
        common = (int64_t)wide_gcd(common, form[k]);
    }
    if (!common || (common == 1 && first > 0))
        return part;
    for (size_t k = 0; k < space->width; k++)
        reduced[k] = form[k] / (first < 0 ? -common : common);
    int64_t least = first < 0 ? -part.most : part.least, most = first < 0 ? -part.least : part.most;
    return (band){arrangement_number(ctx, space, reduced), (int64_t)wide_floor_divide(least, common),
                  -(int64_t)wide_floor_divide(-most, common)};
}

static bool is_zero(const arrangement *space, uint32_t form) {
    for (size_t k = 0; k < space->width; k++)
        if (arrangement_form(space, form)[k])
            return false;
    return true;
}

bool arrangement_add_wall(ways_context *ctx, arrangement *space, band part) {
    if (is_zero(space, part.form) || misses_box(space, part, 1) || misses_box(space, part, -1))
        return true;
    part = primitive(ctx, space, part);
    if (part.form == NO_ID || part.least < -LARGEST_CONSTANT || part.most > LARGEST_CONSTANT ||
        !LIST_RESERVE(ctx, &space->wall_of, (size_t)part.form + 1))
        return false;
    uint32_t *place = &space->wall_of.at[part.form];
    if (!*place && LIST_PUSH(ctx, &space->walls, part))
        *place = (uint32_t)space->walls.count;
    if (!*place)
        return false;
    band *known = &space->walls.at[*place - 1];
    *known = (band){part.form, MIN(known->least, part.least), MAX(known->most, part.most)};
    return true;
}
