/* Scans conditions, and estimates on the way how many states the other methods would need for them. */
#include "count/costs.h"
#include "count/totals/read/shape.h"

/* How far the changes reach from the nearer end. Past them, the totals are all alike. */
static double reach_of_changes(const range_list *holding, size_t first, point_range within) {
    if (holding->count == first)
        return 1;
    point_range low = holding->at[first], high = holding->at[holding->count - 1];
    int64_t last_change = high.last == within.last ? high.first : high.last + 1;
    int64_t first_change = low.first == within.first ? low.last : low.first - 1;
    return 1 + (double)MIN(last_change - within.first, within.last - first_change);
}

double shaper_states(shaper *self, condition checked, point_range within) {
    condition_pace pace = condition_pace_of(self->survey->set, checked);
    range_list *holding = &self->survey->scratch;
    size_t first = holding->count;
    double states =
        pace.period ? (double)pace.period
        : !pace.bends && !pace.reads_input && conditions_scan(self->survey->set, &checked, 1, within, holding)
            ? reach_of_changes(holding, first, within)
            : (double)within.last - (double)within.first + 1;
    holding->count = first;
    return states;
}

bool shaper_scan(shaper *self, const condition *all, size_t count, point_range within, range_list *holding) {
    const condition_set *set = self->survey->set;
    double points = (double)within.last - (double)within.first + 1, states = 1;
    double pieces = conditions_pieces(set, all, count, points);
    bool is_long = pieces > 3 * (double)count;
    size_t first = holding->count;
    for (size_t k = 0; is_long && k < count; k++)
        states *= shaper_states(self, all[k], within);
    self->form->states *= is_long ? MIN(states, points) : 1;
    if (pieces > TOTALS_MOST_PIECES || !survey_spend(self->survey, (size_t)pieces) ||
        (is_long && !self->forced && pieces * TOTALS_PIECE_SECONDS > form_rival_seconds(self->form, 1)) ||
        !conditions_scan(set, all, count, within, holding))
        return false;
    self->form->states *= is_long ? 1 : reach_of_changes(holding, first, within);
    return true;
}
