/* A problem's rules as terms, for one order of the cells. A residual is what is left to check or to add up of
 * one duty, or of the pieces, at one offset or at all of them. */
#pragma once

#include "base/table/memo.h"
#include "compile/duties.h"
#include "compile/ground/feed.h"
#include "compile/shape.h"
#include "lang/evaluate/evaluate.h"

#define THE_PIECES SIZE_MAX

enum { WIDE_LINE = 4 }; /* offsets */

typedef struct {
    size_t rule;    /* the number of its duty, or THE_PIECES */
    int64_t offset; /* or -1 */
    span where;
    duty_role role;
    term start; /* before any cell is filled */
    word_list feeds;
    word_list moving;  /* the offsets at which it names cells relative to the sweep, ascending */
    word_list offsets; /* those, and all others at which it acts */
    int64_t first_line, last_line;
    int64_t window;     /* the length of the window whose automata stand for its instances, or 0 */
    bool keeps_demands; /* on single cells, instead of passing them to the fields of those cells */
    bool partial;       /* some of its rule has gone to the pins */
    bool has_totals;    /* which residual_outlook may find out of reach */
} residual;

/* A cell that may hold only these symbols. */
typedef struct {
    position at;
    uint32_t set;
} pin;

typedef struct {
    ways_context *ctx;
    const problem *question;
    order sweep;
    terms store;
    LIST(residual) residuals;
    LIST(feed) feeds;
    LIST(pin) pins;         /* in the sweep's order */
    word_list beam_offsets; /* how far round the board each beam goes in a step */
    bool hopeless;          /* a rule fails whatever the cells hold */
    bool has_prefixes;
    bool marks_blocked, condenses; /* as in machine_options */

    /* Only this folder uses the rest. */
    intern_table feed_keys, fixed_cells;
    memo_table repeated; /* functions over `for`s, by their site and their cells */
    memo_table births;   /* by their feed and the input that they read */
    memo_table advanced; /* parts of residuals, by the term, the cell that is filled and its symbol */
    carry_shape carry;
    carried_table *carried;
    arena pool;
    size_t work;
    cell_list reached;
    attack_list attacks;
    LIST(position) targets;   /* of the pieces at one cell */
    intern_table demand_keys; /* the targets of each of `demands` */
    word_list demands;
} residual_set;

/* `rules` has its context, problem and order, and is otherwise zero. Free it also after a failure. */
bool residuals_build(residual_set *rules, const duty_choice *duties, int64_t most_lines);
void residuals_free(residual_set *rules);

/* Takes a rule out, when someone else enforces it. */
void residual_retire(residual *own);

/* Counts a unit of work, and polls now and then. False after a failure. */
bool residuals_tick(residual_set *rules);

/* A TERM_FIXED_CELL, for a residual or for THE_TILES. Once named, it is found; until then that gives NO_TERM.
 */
#define THE_TILES SIZE_MAX
term fixed_cell_name(residual_set *rules, size_t owner, position at);
term fixed_cell_find(residual_set *rules, size_t owner, position at);

/* instances.c: a TERM_LIST of the feed's births on this line; and a template with a birth's slots filled in.
 */
term instances_born(residual_set *rules, size_t owner, uint32_t born, int64_t line);
term instance_fill(residual_set *rules, term template, term birth);

/* carry.c: a TERM_LIST of the places that are born on this line, each a list of the definitions' values; and
 * a TERM_CARRIED after those births, with the line's cell filled in by the rewriter. */
term carry_births(residual_set *rules, size_t owner, int64_t line);
term carry_advance(residual_set *rules, term_node leaf, term born, bool last, uint32_t symbol,
                   term_rewriter *fill_cell, void *job);

/* What term_filled needs to give a definition's next value. */
typedef struct {
    term line, window;
} carry_step;

/* A term may read the cells only through the latest value of the only definition, as square[n] == 7 does. Its
 * frame is then all of it but that value. Terms with one frame become the same term under an action with this
 * one entry, if their next values are the same. Gives the frame's number in the table, or NO_ID. */
uint32_t carry_frame(residual_set *rules, intern_table *frames, term t, const uint32_t *entry,
                     carry_step *next);

/* pieces.c: the beam, one step on from a cell at this offset that is being filled, or that was the last to
 * be. */
term pieces_beam(residual_set *rules, int64_t offset, uint32_t set, int64_t direction, bool filled);

/* One offset's demands, without those that a beam down it already makes. */
term pieces_behind_beams(terms *store, term whole);

/* An action is what one cell's place means to one field, as words: these, and then an entry for each feed
 * that acts there, in the order of the feeds. */
enum { ACTION_FIELD, ACTION_OFFSET, ACTION_BLOCKED, ACTION_FIXED_CELL, ACTION_HEAD };
enum { ENTRY_FEED, ENTRY_DETAIL, ENTRY_LAST, ENTRY_WORDS };

/* advance.c: the term once the action's cell holds the symbol, which is NO_ID if the cell is blocked. */
term residual_advance(residual_set *rules, const intern_table *actions, uint32_t action, term t,
                      uint32_t symbol);

/* outlook.c: bounds on the term's value, when the cells before `next` are filled. */
interval residual_outlook(const residual_set *rules, term t, position next);
