/* What the files that turn lowered rules into terms share. */
#pragma once

#include "compile/ground/residuals.h"
#include "compile/shape.h"

enum { MOST_SPELLED_LINES = 1 << 24 }; /* of a rule that differs on each */

/* ground.c: from a lowered node at a place to a term. */
typedef enum {
    GROUND_PLACE,    /* at one place */
    GROUND_TEMPLATE, /* for every line at once, with a slot for whatever moves */
    GROUND_BOUNDS,   /* for every line at once, only to learn the term's facts */
} ground_mode;

enum { RECENT_LINES = 32 };

/* How the definitions inside a definition's line are read. */
typedef struct {
    bool has_window; /* earlier values are holes; else they are written out too */
    size_t nested, lines;
    /* Recent values, as a line that names another several times must not write it out as often. */
    struct written_line {
        const expr *line;
        int64_t place;
        bool has_window;
        term found;
    } recent[RECENT_LINES];
} definition_writing;

typedef struct {
    residual_set *rules;
    viewpoint view;
    size_t owner; /* the residual */
    ground_mode mode;
    position at;
    int64_t birth_line, nearby; /* cells up to so many lines past the birth are named relative to the sweep */
    int64_t birth_offset;       /* on the line of birth, the cells before it are filled */
    bool newborn;               /* it fills a template's slot, so only a suffix is kept as a feed */
    uint32_t family;            /* the feed whose template or birth is being made */
    uint32_t unknowns;          /* how many holes have stood in for cells */
    bool unfit;                 /* the template cannot be made */
    bool inside_repeat;         /* view.loops is a function's, and does not last */
    definition_writing *writing; /* or NULL */
    size_t bounded; /* one more than the definition whose bounds are being found, which is no family; or 0 */
} grounding;

term ground(grounding *here, const lowered *node);
term ground_truth(grounding *here, const lowered *node);

/* A hole of the template that is being made, which each birth fills with what it grounds the node to. */
term ground_slot(grounding *here, const lowered *node, term_facts facts);

/* Stands for any value that the node could have, and for a fault. */
term ground_unknown(grounding *here, const lowered *node);

/* `wanted` is a value, or a pair if the set holds pairs. */
term ground_member(grounding *here, const term *wanted, const value_set *set);

/* cells.c */
typedef enum { AREA_INSIDE, AREA_EMPTY, AREA_MISSING, AREA_FAULT } area_kind;

/* The bounds of a cell or a slice, not yet wrapped. A template stands for every line, so there a prefix or a
 * suffix is not AREA_EMPTY for ending before its first line. */
area_kind ground_area(const grounding *here, const cell_area *named, box *area, term *faulted);

/* Sets *number and gives NO_TERM, or gives the fault. */
term ground_index(const grounding *here, const lowered *node, int64_t *number);
term ground_position(grounding *here, position at);
term ground_cell(grounding *here, const lowered *node);
term ground_any_symbol(grounding *here);

/* Pushes the unblocked cells of an area that exists, in reading order. */
void ground_push_cells(grounding *here, box area);

/* Sets rules->reached, or gives the fault in the offsets; else NO_TERM. */
term ground_around(const grounding *here, const cell_area *named);

/* folds.c */
term ground_fold(grounding *here, const lowered *node);

/* The cells of a prefix that are unfilled at an instance's birth, as its feed would give them. */
term ground_prefix_rest(grounding *here, const feed *prefix, box area);
term ground_line_count(grounding *here, const lowered *index);
term ground_tracker(grounding *here, const lowered *node);

/* Of the sum of at most so many cells, each of which adds a value in this range. */
term_facts ground_running_facts(interval element, int64_t cells);

/* Of an exact sum or product of parts with these flags. */
term_facts ground_exact_facts(unsigned flags_of_parts);

/* trackers/connections.c */
term ground_connections(grounding *here, const lowered *node);

/* trackers/windows.c: all the instances of a rule at here->at.offset, if they bound a long window; or
 * NO_TERM. */
term window_demand(const grounding *here, const duty *from);

/* over.c */
term ground_places(grounding *here, const lowered *node);
term ground_over(grounding *here, const lowered *node);
term ground_comparison(grounding *here, const lowered *node);

/* Acts once for each repeat of a LOWERED_OVER. Gives the fault that ended them, or NO_TERM. */
typedef void repeat_action(grounding *here, const lowered *node, void *job);
term ground_each_repeat(grounding *here, const lowered *node, repeat_action *act, void *job);

/* carry.c */
term ground_carried(grounding *here, const lowered *node);
bool carry_exists(residual_set *rules, size_t definition, int64_t place_index);

/* carry_bounds.c: sets the store's definition_facts; and meanwhile stands for any value that keeps to them.
 */
bool carry_find_bounds(residual_set *rules);
term carry_any_value(grounding *here, size_t definition);

/* footprint.c: where each residual acts, and its feeds. */
void residual_acts_on(residual_set *rules, size_t owner, box area);
void residual_moves_at(residual_set *rules, size_t owner, int64_t offset);

/* Gives the residual's feed with this kind, node, area, set and slot; *fresh tells if it was added. NO_ID on
 * failure. */
uint32_t residual_feed(const grounding *here, feed wanted, term_facts leaf, bool *fresh);

/* instances.c */

/* Its truth, or its value if it is valued, at one place, or NO_TERM if it does not apply there. */
term instance_at(grounding *here, const lowered_rule *checked, bool negated);

/* TERM_EVERY or TERM_PLACES for the rule at here->at.offset; for the pieces, it is NULL. */
term instances_of(const grounding *here, const lowered_rule *checked, bool negated, feed_kind kind);

/* Tells the family whose template is being made of cells that move with here->at. */
void instances_reach(grounding *here, box area);

/* pieces.c: what the piece on a cell demands of the cells after it. */
term pieces_demand(grounding *here);

void pieces_announce(residual_set *rules, size_t owner, int64_t offset);
