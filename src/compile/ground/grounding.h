/* The inside of a machine. A lane is what is left of one rule at one offset, and is kept in one field. */
#ifndef WAYS_COMPILE_GROUND_GROUNDING_H
#define WAYS_COMPILE_GROUND_GROUNDING_H

#include "base/table/memo.h"
#include "compile/machine/inspect.h"
#include "compile/placement.h"
#include "compile/shape.h"

enum { MOST_SPELLED_LINES = 1 << 24 }; /* of a rule that differs on each */

typedef struct {
    field_info info;
    word_list values; /* terms, by their codes */
    word_list bits;   /* where a code's bits lie in a state, lowest first */
    /* Of a lane: */
    size_t rule; /* SIZE_MAX for the pieces */
    word_list feeds;
    word_list moving;  /* the offsets at which it names cells relative to the sweep */
    word_list offsets; /* those, and all others at which it acts */
    int64_t first_line, last_line;
    bool keeps_demands; /* on single cells, instead of passing them to their FIELD_CELLS */
    bool partial;       /* some of its rule has gone to the pins */
    bool has_totals;    /* which machine_viable may find out of reach */
} field;

/* A cell that may hold only these symbols. */
typedef struct {
    position at;
    uint32_t set;
} pin;

/* The words of a step: these, and then an action for each lane. */
enum { STEP_OFFSET, STEP_BLOCKED, STEP_ALLOWED, STEP_TILES, STEP_FIXED_CELL, STEP_HEAD };

/* The words of an action: these, and then the words below for each feed that acts, in order of feeds. */
enum { ACTION_FIELD, ACTION_OFFSET, ACTION_BLOCKED, ACTION_FIXED_CELL, ACTION_HEAD };
enum { ENTRY_FEED, ENTRY_DETAIL, ENTRY_LAST, ENTRY_WORDS };

typedef struct {
    const uint32_t *touched;
    size_t touched_count;
    uint32_t own_action; /* on the FIELD_CELLS of its offset */
    uint64_t *mask;      /* of the touched fields and the fault */
    size_t mask_bits;    /* how many bits states had when it was made */
    bool partial;        /* states have other bits too, so that its expansions are worth remembering */
    size_t hits, misses; /* of its remembered expansions */
} step_kind;

typedef struct {
    term next, fault; /* `next` is NO_TERM until it is worked out */
    uint32_t code;    /* of `next`, once a state has had it; else NO_ID */
    int32_t weight;
    uint32_t first_push, push_count; /* in `pushes`: an offset, then demands for its FIELD_CELLS */
} lane_result;

typedef struct {
    size_t count, words;
    machine_move *moves;
    uint64_t *changes; /* the touched fields after each move */
} expansion;

typedef struct {
    uint32_t field;
    term value;
    uint32_t code; /* NO_ID if not yet known */
} field_change;

/* A lane of the state that is being expanded. */
typedef struct {
    uint32_t action, field;
    term value;
    uint32_t row, first_result; /* its results for a row of symbols lie together */
} consulted_lane;

struct machine {
    ways_context *ctx;
    const problem *question;
    order sweep;
    zones repeats;
    terms store;
    bool hopeless; /* a rule fails whatever the cells hold */

    LIST(field) fields; /* the fault, then one for each offset, then the lanes */
    LIST(feed) feeds;
    intern_table feed_keys;
    intern_table fixed_cells; /* field and position, for each cell that a lane names so; field 0 for tiles */
    word_list *lanes_at;      /* for each offset */
    LIST(pin) pins;           /* in the sweep's order */
    tally total;
    size_t tally_field, different_field; /* or 0; the latter says that no symbol repeats */
    word_list total_lanes;
    word_list beam_offsets; /* how far round the board each beam goes in a step */
    bool all_different, has_prefixes, nameless;

    intern_table steps, actions;
    LIST(step_kind) kinds;
    memo_table repeated_steps; /* by zone, line in the period and offset */

    size_t bit_count;
    memo_table codes; /* by field and term */
    memo_table advances, narrowings;
    intern_table expanded;
    LIST(lane_result) advanced;
    word_list pushes;
    LIST(expansion) expansions;
    size_t work;
    arena pool;

    /* Scratch. */
    word_list words, action_words, memo_key;
    word_list field_terms, named_sets, run_starts, old_names;
    LIST(consulted_lane) consulted;
    LIST(field_change) changed, kept;
    word_list places; /* of each field in `changed` */
    LIST(uint64_t) state, changes, states;
    LIST(machine_move) moves;
    placements tiles;
    cell_list reached;
    attack_list attacks;
};

static inline size_t cells_field(int64_t offset) {
    return 1 + (size_t)offset;
}

/* ground.c: from an expression at a place to a term. */
typedef enum {
    GROUND_PLACE,    /* at one place */
    GROUND_TEMPLATE, /* for every line at once, with a slot for whatever moves */
    GROUND_BOUNDS,   /* for every line at once, only to learn the term's facts */
} ground_mode;

typedef struct {
    machine *rules;
    viewpoint view;
    size_t lane;
    ground_mode mode;
    position at;
    int64_t birth_line, nearby; /* cells up to so many lines past the birth are named relative to the sweep */
    int64_t birth_offset;       /* on the line of birth, the cells before it are filled */
    bool newborn;               /* it fills a template's slot, so only a suffix is kept as a feed */
    uint32_t family;            /* the feed whose template is being made */
    uint32_t unknowns;          /* how many holes have stood in for cells */
    bool unfit;                 /* the template cannot be made */
} grounding;

term ground(grounding *here, const lowered *node);
term ground_truth(grounding *here, const lowered *node);

/* `wanted` is a value, or a pair if the set holds pairs. */
term ground_member(grounding *here, const term *wanted, const value_set *set);

/* cells.c */
typedef enum { AREA_INSIDE, AREA_EMPTY, AREA_MISSING, AREA_FAULT } area_kind;

/* The bounds of a cell or a slice, not yet wrapped. A template stands for every line, so there a prefix or a
 * suffix is not AREA_EMPTY for ending before its first line. */
area_kind ground_area(const grounding *here, const cell_area *named, box *area, term *faulted);
term ground_position(grounding *here, position at);
term ground_cell(grounding *here, const lowered *node);
term ground_any_symbol(grounding *here);

/* Pushes the unblocked cells of an area that exists, in reading order. */
void ground_push_cells(grounding *here, box area);

/* Sets rules->reached, or gives the fault in the offsets; else NO_TERM. */
term ground_around(const grounding *here, const cell_area *named);

/* folds.c */
term ground_total(grounding *here, const lowered *node);

/* The cells of a prefix that are unfilled at an instance's birth, as its feed would give them. */
term ground_prefix_rest(grounding *here, const feed *prefix, box area);
term ground_line_count(grounding *here, const lowered *index);
term ground_reader(grounding *here, const lowered *node);

/* Of the sum of at most so many cells, each of which adds a value in this range. */
term_facts ground_running_facts(interval element, int64_t cells);

/* machine.c: counts a unit of work, and polls now and then. False after a failure. */
bool machine_tick(machine *rules);

/* steps.c */
term machine_name_fixed(machine *rules, size_t lane, position at);

/* How many of the first lines can reach back over the seam. */
int64_t machine_seam_lines(const machine *rules);

/* choices.c: sets rules->moves, and for each its changes in rules->kept, up to one with the field NO_ID. */
bool choices_derive(machine *rules, uint32_t step, const uint64_t *state, size_t words);

/* rename.c */
bool rename_applies(const machine *rules);

/* Sets rules->run_starts to where each run of alike symbols begins, and then to their number. */
bool rename_find_runs(machine *rules, const uint64_t *state, size_t words);

/* Replaces rules->changed with every field of the successor, renamed. */
bool rename_successor(machine *rules, const uint64_t *state, size_t words);

/* lanes.c */
bool lanes_build(machine *rules, machine_options options);
void lane_acts_on(machine *rules, size_t lane, box area);
void lane_moves_at(machine *rules, size_t lane, int64_t offset);

/* Gives the lane's feed with this kind, node, area, set and slot; *fresh tells if it was added. NO_ID on
 * failure. */
uint32_t lane_feed(machine *rules, size_t lane, feed wanted, term_facts leaf, bool *fresh);

/* instances.c */

/* The condition at one place, or NO_TERM if it does not apply there. */
term instance_at(grounding *here, const lowered_rule *checked, bool negated);

/* TERM_EVERY or TERM_PLACES for the condition at here->at.offset; for the pieces, it is NULL. */
term instances_of(const grounding *here, const lowered_rule *checked, bool negated, feed_kind kind);

/* Tells the family whose template is being made of cells that move with here->at. */
void instances_reach(grounding *here, box area);

/* A TERM_LIST of the births on this line. */
term instances_born(machine *rules, size_t lane, uint32_t born, int64_t line);

/* The template with a birth's slots filled in. */
term instance_fill(machine *rules, term template, term birth);

/* pieces.c: what the piece on a cell demands of the cells after it. */
term pieces_demand(grounding *here);

/* The beam, one step on from a cell at this offset that is being filled, or that was the last to be. */
term pieces_beam(machine *rules, int64_t offset, uint32_t set, int64_t direction, bool filled);

/* One offset's demands, without those that a beam down it already makes. */
term pieces_behind_beams(terms *store, term whole);
void pieces_announce(machine *rules, size_t lane, int64_t offset);

/* advance.c: a lane's term once the action's cell holds the symbol, which is NO_ID if it is blocked. */
term lane_advance(machine *rules, uint32_t action, term t, uint32_t symbol);

/* fields.c */
bool field_add(machine *rules, field_info info, term start);
uint32_t field_code(machine *rules, size_t index, term t);
void field_write(const field *target, uint32_t code, uint64_t *state);

#endif
