#include "explain/shortcuts/totals_tables.h"

static point_range range_of(const totals_form *form, coefficient_pick pick) {
    int64_t top = form->cells * form->degree;
    return pick.from_top ? (point_range){top - pick.last, top - pick.first}
                         : (point_range){pick.first, pick.last};
}

int64_t totals_times_wanted(const totals_form *form, int64_t t, int64_t *last) {
    int64_t times = form->wholes;
    *last = form->cells * form->degree;
    for (size_t k = 0; k < form->picks.count; k++) {
        point_range range = range_of(form, form->picks.at[k]);
        if (range.last >= t)
            *last = MIN(*last, range.first > t ? range.first - 1 : range.last);
        if (range.first <= t && t <= range.last)
            times += form->picks.at[k].negative ? -1 : 1;
    }
    return times;
}

walk_leg totals_near_leg(const totals_form *form, size_t index) {
    walk_leg leg = form->legs.at[index];
    leg.floor = MAX(leg.floor, -form->cells);
    leg.ceiling = MIN(leg.ceiling, form->cells);
    return leg;
}

/* The coefficients of the whole power are the sheet's last entries. */
static void take_wanted(worksheet *sheet, const totals_form *form) {
    int64_t top = form->cells * form->degree, last;
    uint32_t first = (uint32_t)(sheet->count - (size_t)top - 1);
    sheet_answer(sheet);
    for (int64_t t = 0; t <= top && !sheet->full; t++)
        sheet_add_times(sheet, sheet->answer, first + (uint32_t)t, totals_times_wanted(form, t, &last));
}

static void fill_binomials(worksheet *sheet, const totals_form *form) {
    int64_t cells = form->cells;
    for (int64_t t = 0; t <= cells * form->degree && !sheet->full; t++) {
        uint32_t entry = formula_entry(sheet, "ways", "", -1, "t", t);
        for (int64_t j = 0; j <= (form->degree == 1 ? 0 : cells); j++) {
            formula_times_binomial(sheet, cells, form->degree == 1 ? t : j);
            formula_times_power(sheet, (int64_t)form_weight(form, 0), form->degree == 1 ? cells - t : cells);
            formula_times_power(sheet, form->degree == 1 ? (int64_t)form_weight(form, 1) : -1,
                                form->degree == 1 ? t : j);
            if (form->degree != 1)
                formula_times_binomial(sheet, t - j * (form->degree + 1) + cells - 1, cells - 1);
            formula_add_price(sheet, entry);
        }
    }
    take_wanted(sheet, form);
}

static void fill_series(worksheet *sheet, const totals_form *form) {
    bool sorted = form->kind == SHORTCUT_SORTED;
    const char *name = sorted ? "parts" : "power";
    int64_t degree = form->degree;
    sheet_start(sheet, formula_entry(sheet, name, "k", 0, "t", 0));
    for (int64_t k = 1; k <= form->cells; k++)
        for (int64_t t = 0; t <= k * degree && !sheet->full; t++) {
            uint32_t entry = formula_entry(sheet, name, "k", k, "t", t);
            if (sorted && t >= k)
                sheet_add(sheet, entry, formula_entry(sheet, name, "k", k, "t", t - k), "");
            for (int64_t g = MAX(t - (k - 1) * degree, 0); g <= t; g++)
                sheet_add_times(sheet, entry, formula_entry(sheet, name, "k", k - 1, "t", t - g),
                                sorted        ? !g - (g == degree + k)
                                : g <= degree ? (int64_t)form_weight(form, g)
                                              : 0);
        }
    take_wanted(sheet, form);
}

static void fill_surjections(worksheet *sheet, const totals_form *form) {
    int64_t most = MIN(form->cells, (int64_t)form->symbols);
    for (int64_t used = 1; used <= most; used++)
        for (int64_t j = 0; j <= used; j++) {
            formula_times_power(sheet, -1, j);
            formula_times_binomial(sheet, used, j);
            formula_times_power(sheet, used - j, form->cells);
            formula_add_price(sheet, formula_entry(sheet, "onto", "", -1, "u", used));
        }
    sheet_answer(sheet);
    for (size_t k = 0; k < form->ranges.count; k++)
        for (int64_t used = form->ranges.at[k].first; used <= form->ranges.at[k].last && !sheet->full;
             used++) {
            formula_times_binomial(sheet, (int64_t)form->symbols, used);
            sheet_add(sheet, sheet->answer, (uint32_t)used - 1, "");
        }
}

static void fill_multinomial(worksheet *sheet, const totals_form *form) {
    int64_t left = form->cells;
    sheet_start(sheet, formula_entry(sheet, "ways", "", -1, "g", 0));
    for (size_t g = 0; g < form->groups.count; g++) {
        const symbol_group *group = &form->groups.at[g];
        int64_t used = form->ranges.at[group->first_range].first;
        for (int64_t k = 0; used && k < group->copies && !(sheet->full |= left < used); k++, left -= used) {
            uint32_t entry = formula_entry(sheet, "ways", "", -1, "g", (int64_t)sheet->count);
            formula_times_binomial(sheet, left, used);
            formula_times_power(sheet, (int64_t)group->weights[0], used);
            sheet_add(sheet, entry, entry - 1, "");
        }
    }
    uint32_t last = (uint32_t)sheet->count - 1;
    formula_times_power(sheet, (int64_t)form->symbols, left);
    sheet_add(sheet, sheet_answer(sheet), last, "");
}

static uint32_t group_entry(worksheet *sheet, const char *name, int64_t group, int64_t cells) {
    const char *row = sheet_phrase(sheet, "%s[%" PRId64 "]", name, group);
    return sheet_entry_for(sheet, sheet_phrase(sheet, "%s[%" PRId64 "]", row, cells), row,
                           sheet_phrase(sheet, "%" PRId64, cells));
}

/* The free symbols are the group NULL. */
static void interleave(worksheet *sheet, const totals_form *form, const symbol_group *group, int64_t g) {
    for (int64_t used = 0; used <= form->cells; used++) {
        bool allowed = !group;
        for (size_t k = 0; group && k < group->ranges; k++)
            allowed |= form->ranges.at[group->first_range + k].first <= used &&
                       used <= form->ranges.at[group->first_range + k].last;
        formula_times(sheet, allowed);
        formula_times_power(sheet, (int64_t)(group ? group->weights[0] : form->symbols), used);
        formula_add_price(sheet, group_entry(sheet, "fill", g, used));
    }
    for (int64_t m = 0; m <= form->cells; m++)
        for (int64_t used = g == 1 ? m : 0; used <= m; used++) {
            uint32_t from[] = {group_entry(sheet, "fill", g, used),
                               group_entry(sheet, "ways", g - 1, m - used)};
            formula_times_binomial(sheet, m, used);
            sheet_add_product(sheet, group_entry(sheet, "ways", g, m), from, COUNT_OF(from), "");
        }
}

static void fill_interleaving(worksheet *sheet, const totals_form *form) {
    int64_t g = 0;
    sheet_start(sheet, group_entry(sheet, "ways", 0, 0));
    for (size_t k = 0; k < form->groups.count; k++)
        for (int64_t copy = 0;
             copy < form->groups.at[k].copies && !(sheet->full |= form->groups.at[k].classes > 1); copy++)
            interleave(sheet, form, &form->groups.at[k], ++g);
    if (form->symbols)
        interleave(sheet, form, NULL, ++g);
    sheet_add(sheet, sheet_answer(sheet), group_entry(sheet, "ways", g, form->cells), "");
}

static void take_image(worksheet *sheet, const totals_form *form, int64_t height, int64_t times) {
    if (MAX(height, -height) <= form->cells && (form->degree == 2 || (height + form->cells) % 2 == 0))
        sheet_add_times(sheet, sheet->answer, formula_entry(sheet, "free", "", -1, "h", height), times);
}

static void fill_walks(worksheet *sheet, const totals_form *form) {
    int64_t cells = form->cells;
    sheet->full |= form_weight(form, 0) != 1 || form_weight(form, form->degree) != 1;
    for (int64_t up = 0; up <= cells; up++)
        for (int64_t down = form->degree == 1 ? cells - up : 0; down <= cells - up; down++) {
            formula_times_binomial(sheet, cells, up);
            formula_times_binomial(sheet, cells - up, down);
            formula_times_power(sheet, (int64_t)form_weight(form, 1), cells - up - down);
            formula_add_price(sheet, formula_entry(sheet, "free", "", -1, "h", up - down));
        }
    sheet_answer(sheet);
    for (size_t k = 0; k < form->legs.count && !sheet->full; k++) {
        walk_leg leg = totals_near_leg(form, k);
        int64_t period = 2 * (leg.ceiling - leg.floor + 2),
                times = (int64_t)(leg.weights[0] * leg.weights[1]);
        for (int64_t end = leg.first; end <= leg.last; end++)
            for (int64_t turn = -cells; turn <= cells; turn++) {
                take_image(sheet, form, end + turn * period, times);
                take_image(sheet, form, end + turn * period + 2 * (1 - leg.floor), -times);
            }
    }
}

/* Within a sample these fit in a word. */
static int64_t free_routes(const lattice *routes, int64_t rows, int64_t columns) {
    int64_t row[2 * LARGEST_SAMPLE + 1] = {1};
    for (int64_t down = 0; down <= rows; down++)
        for (int64_t right = 1, corner = down ? row[0] : 0; right <= columns; right++) {
            int64_t above = row[right];
            row[right] += row[right - 1] + routes->diagonal * corner;
            corner = above;
        }
    return rows < 0 || columns < 0 ? 0 : row[columns];
}

static void fill_obstacles(worksheet *sheet, const totals_form *form) {
    const cell *points = form->routes.points.at;
    uint32_t entry = NO_ID;
    for (size_t k = 0; k < form->routes.points.count &&
                       !(sheet->full |= points[k].row + points[k].column > 2 * (int64_t)LARGEST_SAMPLE);
         k++) {
        entry = formula_entry(sheet, "first", "", -1, "k", (int64_t)k + 1);
        formula_times(sheet, free_routes(&form->routes, points[k].row, points[k].column));
        sheet_start(sheet, entry);
        for (uint32_t j = 0; j < k; j++)
            sheet_add_times(sheet, entry, j,
                            -free_routes(&form->routes, points[k].row - points[j].row,
                                         points[k].column - points[j].column));
    }
    sheet_add(sheet, sheet_answer(sheet), entry, "");
}

void totals_fill_table(worksheet *sheet, const totals_form *form, totals_formula kind) {
    static void (*const fillers[FORMULAS])(worksheet *, const totals_form *) = {
        [BY_BINOMIALS] = fill_binomials,         [BY_STARS_AND_BARS] = fill_binomials,
        [BY_POLYNOMIAL] = fill_series,           [BY_PARTITIONS] = fill_series,
        [BY_SURJECTIONS] = fill_surjections,     [BY_MULTINOMIAL] = fill_multinomial,
        [BY_INTERLEAVING] = fill_interleaving,   [BY_REFLECTION] = fill_walks,
        [BY_REFLECTION_WITH_RESTS] = fill_walks, [BY_OBSTACLES] = fill_obstacles,
        [BY_DIAGONAL_OBSTACLES] = fill_obstacles};
    fillers[kind](sheet, form);
}
