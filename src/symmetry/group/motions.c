#include "symmetry/group/motions.h"

#include "lang/problem/chosen.h"
#include "symmetry/group/divisors.h"

#include <assert.h>
#include <stdlib.h>

enum { POINT_MOTIONS = 8, MOST_BLOCKED_BOARD = 1 << 24, LONGEST_TORUS = 1 << 20 };

/* A side of this length is factored within a million divisions. */
static const int64_t LONGEST_RING = (int64_t)1 << 40;

/* `first`, and then `second`. */
static motion compose(const motion_group *group, motion first, motion second) {
    motion both = {.transposes = first.transposes != second.transposes};
    for (board_axis along = 0; along < AXES; along++) {
        board_axis from = second.transposes ? !along : along;
        int64_t size = group->sizes[along], before = first.shifts[from];
        both.flips[along] = second.flips[along] != first.flips[from];
        both.shifts[along] = second.shifts[along] + (second.flips[along] && before ? size - before : before);
        both.shifts[along] -= both.shifts[along] >= size ? size : 0;
    }
    return both;
}

size_t motion_apply(const motion_group *group, motion moved, size_t index) {
    int64_t columns = group->sizes[AXIS_COLUMNS];
    int64_t at[AXES] = {(int64_t)index / columns, (int64_t)index % columns};
    if (moved.transposes)
        SWAP(at[AXIS_ROWS], at[AXIS_COLUMNS]);
    for (board_axis along = 0; along < AXES; along++) {
        int64_t size = group->sizes[along];
        at[along] = (moved.flips[along] ? size - 1 - at[along] : at[along]) + moved.shifts[along];
        at[along] -= at[along] >= size ? size : 0;
    }
    return (size_t)(at[AXIS_ROWS] * columns + at[AXIS_COLUMNS]);
}

bool link_target(const problem *question, cell from, uint32_t bit, cell *to) {
    attack leap = question->links.at[bit];
    *to = (cell){from.row + (question->model->wrap_rows || llabs(leap.down) < question->rows
                                 ? leap.down % question->rows
                                 : question->rows),
                 from.column + (question->model->wrap_columns || llabs(leap.right) < question->columns
                                    ? leap.right % question->columns
                                    : question->columns)};
    return problem_wrap(question, to);
}

uint32_t motion_apply_to_edge(const motion_group *group, motion moved, size_t *index, uint32_t bit) {
    int64_t columns = group->sizes[AXIS_COLUMNS];
    cell ends[2] = {{(int64_t)*index / columns + 1, (int64_t)*index % columns + 1}}, owner = ends[0];
    (void)link_target(group->question, ends[0], bit, &ends[1]);
    for (cell *end = ends; end < ends + COUNT_OF(ends); end++) {
        int64_t to =
            (int64_t)motion_apply(group, moved, (size_t)((end->row - 1) * columns + end->column - 1));
        *end = (cell){to / columns + 1, to % columns + 1};
    }
    bit = chosen_bit_between(group->question, ends[0], ends[1], &owner);
    *index = (size_t)((owner.row - 1) * columns + owner.column - 1);
    return bit;
}

motion motions_at(const motion_group *group, uint64_t index) {
    motion moved = group->listed.at[index % group->listed.count];
    int64_t shift = (int64_t)(index / group->listed.count);
    moved.shifts[AXIS_ROWS] += shift % group->shifts[AXIS_ROWS];
    moved.shifts[AXIS_COLUMNS] += shift / group->shifts[AXIS_ROWS];
    return moved;
}

bool motions_generator(const motion_group *group, size_t index, motion *found) {
    *found =
        index < AXES || index - AXES >= group->listed.count ? (motion){0} : group->listed.at[index - AXES];
    if (index < AXES)
        found->shifts[index] = group->shifts[index] > 1;
    return index < AXES + group->listed.count;
}

static bool is_named(const problem *question, motion moved) {
    const model *parsed = question->model;
    bool mirrors = moved.transposes ^ moved.flips[AXIS_ROWS] ^ moved.flips[AXIS_COLUMNS];
    if (parsed->family == FAMILY_SEQUENCE && (moved.transposes || moved.flips[AXIS_COLUMNS]))
        return false;
    if (moved.transposes &&
        (question->rows != question->columns || parsed->wrap_rows != parsed->wrap_columns))
        return false;
    return motion_is_still(moved) || parsed->up_to & UP_TO_REFLECTION ||
           (!mirrors && parsed->up_to & UP_TO_ROTATION);
}

static bool keeps_cells(const motion_group *group, motion moved, const word_list *cells, const bool *marked) {
    bool keeps = true;
    for (size_t k = 0; keeps && k < cells->count; k++)
        keeps = marked[motion_apply(group, moved, cells->at[k])];
    return keeps;
}

static bool keep_blocked_cells(ways_context *ctx, motion_group *group) {
    const problem *question = group->question;
    if ((int128)question->rows * question->columns > MOST_BLOCKED_BOARD)
        return fail_at(ctx, WAYS_LIMIT, question->model->merging,
                       "with blocked cells, `up to` takes boards of at most %d cells\ntry a smaller board",
                       MOST_BLOCKED_BOARD);
    size_t cells = (size_t)(question->rows * question->columns), columns = (size_t)question->columns;
    bool *blocked = memory_new(ctx, cells, sizeof *blocked), ok = blocked != NULL;
    word_list holes = {0};
    for (size_t k = 0; ok && k < cells; k++)
        ok = problem_blocked(ctx, question, (cell){(int64_t)(k / columns) + 1, (int64_t)(k % columns) + 1},
                             &blocked[k]) &&
             (!blocked[k] || LIST_PUSH(ctx, &holes, (uint32_t)k));
    motion_group kept = {question, {question->rows, question->columns}, {1, 1}, {0}};
    for (uint64_t k = 0; ok && holes.count && k < motions_count(group); k++)
        ok = (k % 256 || context_poll(ctx, "finding the motions", -1)) &&
             (!keeps_cells(group, motions_at(group, k), &holes, blocked) ||
              LIST_PUSH(ctx, &kept.listed, motions_at(group, k)));
    if (holes.count)
        SWAP(*group, kept);
    LIST_FREE(ctx, &holes, &kept.listed);
    memory_free(ctx, blocked);
    return ok;
}

bool motions_find(ways_context *ctx, const problem *question, motion_group *group) {
    const model *parsed = question->model;
    bool shifts = parsed->up_to & UP_TO_SHIFT;
    int64_t down = shifts && parsed->wrap_rows ? question->rows : 1;
    int64_t right = shifts && parsed->wrap_columns ? question->columns : 1;
    *group = (motion_group){question, {question->rows, question->columns}, {down, right}, {0}};
    if (MAX(down, right) > (MIN(down, right) > 1 ? LONGEST_TORUS : LONGEST_RING))
        return fail_at(
            ctx, WAYS_LIMIT, parsed->merging,
            "there are too many shifts\nthe limit is 2^40 along one side, or 2^20 along each of two");
    for (unsigned bits = 0; bits < POINT_MOTIONS; bits++) {
        motion moved = {bits & 4, {bits & 1, bits & 2}, {0}};
        if (is_named(question, moved) && !LIST_PUSH(ctx, &group->listed, moved))
            return false;
    }
    return !parsed->blocked.count || keep_blocked_cells(ctx, group);
}

typedef struct {
    const motion_group *group;
    motion_visitor *visit;
    void *job;
} class_walk;

/* Conjugating by a shift adds an even number to the shift after a flip. A power of a motion that is prime to
 * its order fixes the same outcomes, which takes a shift to a divisor of the side; that can be used only on
 * one axis, as it also multiplies the other's shift. */
static bool visit_shifts(const class_walk *walk, motion moved, board_axis along, uint64_t times,
                         bool may_raise) {
    if (along == AXES)
        return walk->visit(walk->job, moved, times);
    int64_t size = walk->group->shifts[along];
    bool ok = true;
    if (size > 1 && may_raise && !moved.transposes && !moved.flips[along]) {
        factors primes = factors_of(size);
        for (size_t k = 0; ok && k < primes.divisors; k++) {
            int64_t order = factors_divisor(&primes, k);
            moved.shifts[along] = size / order % size;
            ok = visit_shifts(walk, moved, along + 1, times * factors_totient(&primes, order), false);
        }
        return ok;
    }
    int64_t kinds = moved.transposes     ? along == AXIS_ROWS ? 1 : size
                    : moved.flips[along] ? 2 - size % 2
                                         : size;
    for (int64_t k = 0; ok && k < kinds; k++, moved.shifts[along]++)
        ok = visit_shifts(walk, moved, along + 1, times * (uint64_t)(size / kinds), may_raise);
    return ok;
}

/* Turns and mirror images are conjugate if some motion of the list takes one to the other. */
static bool are_conjugate(const motion_group *group, motion a, motion b) {
    bool found = false;
    for (size_t k = 0; !found && k < group->listed.count; k++) {
        motion left = compose(group, a, group->listed.at[k]), right = compose(group, group->listed.at[k], b);
        found = left.transposes == right.transposes;
        for (board_axis along = 0; along < AXES; along++)
            found &= left.flips[along] == right.flips[along] && left.shifts[along] == right.shifts[along];
    }
    return found;
}

bool motions_visit_classes(const motion_group *group, motion_visitor *visit, void *job) {
    const motion *listed = group->listed.at;
    size_t count = group->listed.count;
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++) {
        uint64_t times = 1;
        for (size_t other = 0; count <= POINT_MOTIONS && times && other < count; other++)
            if (other != k && are_conjugate(group, listed[k], listed[other]))
                times = other < k ? 0 : times + 1;
        ok = !times || visit_shifts(&(class_walk){group, visit, job}, listed[k], AXIS_ROWS, times, true);
    }
    return ok;
}

/* Sets *shift to the first power of the motion that is only a shift, and returns which that is. */
static int64_t power_to_shift(const motion_group *group, motion moved, motion *shift) {
    int64_t power = 1;
    for (*shift = moved; shift->transposes || shift->flips[AXIS_ROWS] || shift->flips[AXIS_COLUMNS]; power++)
        *shift = compose(group, *shift, moved);
    return power;
}

static int64_t shift_order(const motion_group *group, motion shift, board_axis along) {
    int64_t shared = (int64_t)wide_gcd(group->sizes[along], shift.shifts[along]);
    assert(shared > 0);
    return group->sizes[along] / shared;
}

int64_t motion_order(const motion_group *group, motion moved) {
    motion shift;
    int64_t power = power_to_shift(group, moved, &shift);
    int64_t down = shift_order(group, shift, AXIS_ROWS), right = shift_order(group, shift, AXIS_COLUMNS);
    int64_t shared = (int64_t)wide_gcd(down, right);
    assert(shared > 0);
    return power * (down / shared) * right;
}

static motion motion_power(const motion_group *group, motion moved, int64_t exponent) {
    motion result;
    int64_t power = power_to_shift(group, moved, &result);
    for (board_axis along = 0; along < AXES; along++)
        result.shifts[along] = (int64_t)mod_multiply(
            (uint64_t)result.shifts[along], (uint64_t)(exponent / power), (uint64_t)group->sizes[along]);
    for (int64_t k = 0; k < exponent % power; k++)
        result = compose(group, result, moved);
    return result;
}

static uint128 fixed_along(const motion_group *group, motion moved, board_axis along) {
    int64_t size = group->sizes[along], shift = moved.shifts[along];
    return (uint128)(!moved.flips[along] ? shift ? 0 : size : size % 2 ? 1 : 2 * (shift % 2));
}

/* If it transposes, each row that its square fixes holds just one fixed cell. */
static uint128 fixed_cells(const motion_group *group, motion moved) {
    return moved.transposes ? fixed_along(group, compose(group, moved, moved), AXIS_ROWS)
                            : fixed_along(group, moved, AXIS_ROWS) * fixed_along(group, moved, AXIS_COLUMNS);
}

/* The d-th power fixes the orbits whose lengths divide d, and Moebius inversion tells those apart. */
bool motion_visit_orbits(ways_context *ctx, const motion_group *group, motion moved, orbit_visitor *visit,
                         void *job) {
    int64_t order = motion_order(group, moved);
    assert(order > 0);
    motion shift;
    if (power_to_shift(group, moved, &shift) == 1)
        return visit(job, order,
                     (uint128)group->sizes[AXIS_ROWS] * (uint128)group->sizes[AXIS_COLUMNS] / (uint128)order);
    factors primes = factors_of(order);
    uint128 *cells = memory_new(ctx, primes.divisors, sizeof *cells);
    bool ok = cells != NULL;
    for (size_t k = 0; ok && k < primes.divisors; k++)
        cells[k] = fixed_cells(group, motion_power(group, moved, factors_divisor(&primes, k)));
    for (size_t p = 0, stride = 1; ok && p < primes.count; stride *= primes.powers[p++] + 1)
        for (size_t k = primes.divisors; k-- > 0;)
            cells[k] -= k / stride % (primes.powers[p] + 1) ? cells[k - stride] : 0;
    for (size_t k = 0; ok && k < primes.divisors; k++) {
        int64_t length = factors_divisor(&primes, k);
        ok = !cells[k] || visit(job, length, cells[k] / (uint128)length);
    }
    memory_free(ctx, cells);
    return ok;
}
