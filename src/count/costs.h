/* The costs behind the choice of a method. Times were measured on the machine of docs/performance.md. They
 * decide only how fast an answer comes, and never what it is. */
#pragma once

/* A command: its start with a small plan, and each byte that reading and planning fill. */
static const double START_SECONDS = 1.8e-3, START_BYTES = 4e6, SETUP_BYTE_SECONDS = 1.5e-9;

/* The first touch of a byte that the count needs, and a row of the input that is sorted and looked up. */
static const double FRESH_BYTE_SECONDS = 4e-10, SORTED_ROW_SECONDS = 3e-7;

/* Figures that are given as lower bounds are divided by these, so that they hold on a faster machine too. */
static const double BOUND_TIME_MARGIN = 12, BOUND_MEMORY_MARGIN = 3;

/* The sweep: finding a transition, adding along a known one, each further limb of that sum, and one state. */
static const double SWEEP_FIND_SECONDS = 1e-7, SWEEP_ADD_SECONDS = 5e-9, SWEEP_LIMB_SECONDS = 1.5e-9,
                    SWEEP_STATE_BYTES = 80;

/* On a board most transitions are one look-up, which is so many times quicker. */
static const double SWEEP_BOARD_GAIN = 2;

/* A line of the sweep however few its states, and the search for a recurrence however short. */
static const double SWEEP_LINE_SECONDS = 2e-8, FAR_JUMP_SECONDS = 2e-4;

/* A first trial follows so many transitions. That takes two milliseconds, as the other methods' plans do. An
 * estimate that is shown can afford the second. */
enum { TRIAL_WORK = 1 << 14, FORETELLING_WORK = 1 << 18 };

/* A sweep that looks cheaper than a rival gets a share of the rival's time to show it. The split frontier
 * also counts states that cannot occur, so against it the sweep is more often right. */
static const double SUBSETS_TRIAL_SHARE = 0.05, SPLIT_TRIAL_SHARE = 0.15, LONGEST_TRIAL_SECONDS = 0.5;

/* Subsets: one transition from one set, the same in vector lanes, and as a shuffle of narrow residues. */
static const double SUBSETS_SECONDS = 1.2e-9, SUBSETS_LANE_SECONDS = 1e-10, SUBSETS_SHUFFLE_SECONDS = 2.5e-10;

/* With prices, subsets that take less than this are not worth a trial of the sweep; nor is such a sweep worth
 * the search for a jump. */
static const double UNTRIED_SUBSETS_SECONDS = 0.02, BRIEF_SWEEP_SECONDS = 0.02;

/* The least work that is worth a thread. */
static const double THREAD_SECONDS = 2e-4;

/* The split frontier: one count at one cell, one pass however small, and one cell however few its states. A
 * plain sweep takes SWEEP_SLOWNESS times as long for each state. */
static const double SPLIT_COUNT_SECONDS = 8e-11, SPLIT_PASS_SECONDS = 3e-7, SPLIT_CELL_SECONDS = 1e-7,
                    SWEEP_SLOWNESS = 50;
enum { NARROWEST_SPLIT = 4, WIDEST_SPLIT = 256 };

/* Between these sides, and with halves this small, it is done in the time of the sweep's first trial. */
enum { NARROWEST_SMALL_SPLIT = 8, LONGEST_SMALL_SPLIT = 20, SMALL_HALF_STATES = 256 };

/* Motzkin words, in one pass: a slot of counts, a pattern, and the pass itself. Its programs and slots take
 * about so many times the room of the pattern with the most ends. */
static const double MOTZKIN_SLOT_SECONDS = 1e-8, MOTZKIN_PATTERN_SECONDS = 6e-9, MOTZKIN_PASS_SECONDS = 1e-6,
                    MOTZKIN_WORKING_COPIES = 500;

/* It is left to other methods if it would sweep more rows than this for each state, over all its primes. */
static const double MOTZKIN_ROWS_PER_STATE = 4;

/* Repeating lines: finding a transition and adding along it, for one far term and for a range of terms. */
static const double FAR_FIND_SECONDS = 1.5e-7, FAR_ADD_SECONDS = 3e-9, SERIES_FIND_SECONDS = 4e-7,
                    SERIES_ADD_SECONDS = 1e-8;

/* The same with prices: one product of costs, the same in vector lanes, one of whole numbers, and one of
 * floats. Slopes get a share of the time that matrix powers would take. */
static const double FAR_COST_SECONDS = 2e-9, FAR_LANE_SECONDS = 8e-11, FAR_SUM_SECONDS = 2e-8,
                    FAR_FLOAT_SECONDS = 8e-8, SLOPES_TRIAL_SHARE = 0.2;

/* A zone is worth a closure from so many periods; a tail is worth running backwards up to so many lines. */
enum { FEWEST_TURNS = 128, LONGEST_TAIL = 1 << 12 };

/* With prices, a sweep over fewer turns than the first is tried before any closure, and one over as many as
 * the second is not worth a trial. */
enum { SWEPT_FIRST_TURNS = 1 << 12, UNRIVALLED_TURNS = 1 << 24 };

/* A plan follows a closure past its trial while it has no more than THIN_TURN branches for each turn, as the
 * length of a run has. A sweep's own trial would not see where those end. */
enum { THIN_TURN = 32, SWEPT_FOR_A_FOUND_TURN = 1 << 12 };

/* States in queues: a step, each product in it, and for each state, a fit and a jump with fast products.
 * Without those they take the last for each pair of states. */
static const double QUEUES_STEP_SECONDS = 5e-8, QUEUES_PRODUCT_SECONDS = 2e-9, QUEUES_PROOF_SECONDS = 3e-5,
                    QUEUES_PAIR_SECONDS = 6e-9;

/* Ranges and cases: what any term costs, however it is found. */
static const double SERIES_TERM_SECONDS = 2e-6;

/* A series may take this long to catch up with a range, and this share of what the terms that are left would
 * take one by one. After it has lost, it tries again only with this many times as long. */
static const double SERIES_FREE_SECONDS = 0.002, SERIES_RACE_SHARE = 1.0 / 3, SERIES_RETRY_FACTOR = 4;

/* In a table, one sweep serves all the targets of a length, which beats a strip for each target unless there
 * are so many lengths for each. A counter prepares for every target between the least and the most, so a
 * range with a wider step than the next goes without. */
enum { LENGTHS_PER_TARGET = 8, WIDEST_EXPECTED_STEP = 16 };

/* Paths, on 2000 by 2000 maps: a cell in the kernel, one addition in the plain pass, one more limb of an
 * exact one, and the plain pass's work on a row as a whole. */
static const double PATHS_LANE_SECONDS = 2e-10, PATHS_ADD_SECONDS = 1e-9, PATHS_LIMB_SECONDS = 4e-10,
                    PATHS_ROW_SECONDS = 6e-8;

/* Paths on narrow strips: building and applying one state of a line, and reading one cell. */
static const double PATHS_FAR_STATE_SECONDS = 6e-8, PATHS_FAR_CELL_SECONDS = 2e-7;

/* Lanes: a cell with few states, one move on one number of a box, and one on a row of a list. A list gets a
 * share of the boxes' time. Where all the cells are alike, longer problems are left to methods that jump. */
static const double LANES_CELL_SECONDS = 1e-8, LANES_NUMBER_SECONDS = 2e-10, LANES_ROW_SECONDS = 2e-8,
                    LANES_TRIAL_SHARE = 0.1, LANES_MOST_CELLS = 1e9, LANES_MOST_ALIKE_CELLS = 1e6;

/* Counts in lanes: a slot or a link of a relation, one count of a box, and one edge. */
static const double PAIRS_ENTRY_SECONDS = 7e-10, BOXES_NUMBER_SECONDS = 2e-10, NODES_EDGE_SECONDS = 1.5e-9;

/* Boxes that take longer than this give the sweep a share of their time. */
static const double UNTRIED_BOXES_SECONDS = 0.1, BOXES_TRIAL_SHARE = 0.05;

/* Elimination: one product, one join however small, and how many passes with residues one with reals takes.
 */
static const double ELIMINATE_PRODUCT_SECONDS = 1e-9, ELIMINATE_JOIN_SECONDS = 1e-7,
                    ELIMINATE_REAL_PASSES = 6;

/* The search for its order, before the sparse sweep is tried and after; and how much faster it often makes
 * it. */
static const double FIRST_SEARCH_SECONDS = 0.1, LONGEST_SEARCH_SECONDS = 3, SEARCH_GAIN = 30;

/* Its sparse sweep: a transition, and each word of its state. It is tried if the dense tables would take
 * longer than the next, and a forecast of its time may be wrong by the last factor. */
static const double SPARSE_SECONDS = 4e-8, SPARSE_WORD_SECONDS = 5e-9, BRIEF_TABLES_SECONDS = 0.4,
                    SPARSE_DOUBT = 8;

/* It goes without a trial of the sweep if it takes no longer than the sweep needs to read the rules, at so
 * much for each. A graph that is too wide for it is refused once the sweep has had its longest trial. */
static const double SWEEP_RULE_SECONDS = 2e-6, ELIMINATE_TRIAL_SHARE = 0.1, LAST_TRIAL_SECONDS = 1;

/* Each rule widens the sweep's states, and so many make it take as long again to find a transition. */
static const double SWEEP_RULES_IN_A_FIND = 128;

/* Setting the sweep up takes as long as reading so many rules. Regular rules are swept until they have so
 * many states, and at any rate past the next length. A graph with more cells and rules than the last is not
 * swept. */
enum {
    SWEEP_SETUP_RULES = 1 << 10,
    MANY_STATES = 1 << 9,
    LONGEST_REGULAR = 1 << 20,
    LARGEST_SWEPT_GRAPH = 1 << 14
};

/* Mates: one state that the search for an order expects, and one product in a determinant. */
static const double MATES_STATE_SECONDS = 2e-8, MATES_PRODUCT_SECONDS = 1e-9;

/* A longer board is left to the methods that jump over repeating lines. */
enum { LONGEST_MATES_STRIP = 1 << 12 };

/* The method `search`: an option that is tried in a fixed order, the same where the item with the fewest is
 * looked for, and each word of their states. While it reads the rules: an atom or a clash, and a term's
 * value.
 */
static const double BACKTRACK_STEP_SECONDS = 6e-9, BACKTRACK_WALK_SECONDS = 3e-8,
                    BACKTRACK_WORD_SECONDS = 8e-10, BACKTRACK_ATOM_SECONDS = 3e-8,
                    BACKTRACK_EVALUATE_SECONDS = 8e-8;

/* Its plan gets a share of its rival's time, each large sample a share of its own, and so does the sweep's
 * trial. A small sample may be wrong by the next factor, and symmetries are not expected to gain more than
 * the one after. It gives way to the sweep once it has overrun its estimate by the last. */
static const double BACKTRACK_PLAN_SHARE = 0.1, BACKTRACK_PROBE_SHARE = 0.005, BACKTRACK_TRIAL_SHARE = 0.02,
                    BACKTRACK_DOUBT = 8, BACKTRACK_MOST_FOLDING = 1e9, BACKTRACK_OVERRUN = 100;

/* The longest search that is not worth a better order; that goes without a trial of the sweep; that goes
 * without the plans of other methods; that is chosen at all; and that can be forced. */
static const double BACKTRACK_BRIEF_SECONDS = 1e-4, BACKTRACK_FIRST_SECONDS = 0.2,
                    BACKTRACK_EARLY_SECONDS = 30, BACKTRACK_LONGEST_SECONDS = 1e6,
                    BACKTRACK_FORCED_SECONDS = 1e9;

/* It reads rules that suit it for so long at once, and any for at most the next. It polls after the last. */
static const double BACKTRACK_SUITED_SECONDS = 0.2, BACKTRACK_READING_SECONDS = 5,
                    BACKTRACK_POLL_SECONDS = 2e-3;

/* After so many lines, the logarithm of a sweep's states is taken to grow as this power of its lines, which
 * queens exceed. A sweep that would reach the last number gets no further trial against a search. */
static const double TELLING_LINES = 3, GROWTH_PACE = 0.75, HOPELESS_STATES = 1e9;

/* Totals: one multiplication of a modular power; a word of a whole binomial, for each doubling of its length;
 * finding a prime; and a word of joining residues. */
static const double TOTALS_POWER_STEP_SECONDS = 5e-9, TOTALS_WHOLE_WORD_SECONDS = 6e-8,
                    TOTALS_PRIME_SECONDS = 3e-5, TOTALS_JOIN_SECONDS = 3e-9;

/* A coefficient of a Gaussian binomial, a number of a sieve of powers, and a piece of a scanned condition,
 * which may have so many. */
static const double TOTALS_GAUSS_SECONDS = 2e-9, TOTALS_SIEVE_SECONDS = 1.5e-8, TOTALS_PIECE_SECONDS = 3e-8,
                    TOTALS_MOST_PIECES = 1 << 24;

/* One image of a walk in its walls. */
static const double TOTALS_IMAGE_SECONDS = 1e-8;

/* A census: scanning its condition once, and one way to split the cells among its groups. */
static const double CENSUS_SCAN_SECONDS = 1e-7, CENSUS_SPLIT_SECONDS = 3e-8;

/* A formula as quick as the first is not worth a second one's price, and a sweep as quick as the second is
 * left to run. What would take longer than the third, or have more bits than the last, is left to the methods
 * that can say why it is hopeless. */
static const double NEXT_TO_FREE_SECONDS = 3e-7, BRIEFEST_SWEEP_SECONDS = 3e-4, TOTALS_LONGEST_SECONDS = 1e6,
                    TOTALS_MOST_BITS = 0x1p31;

/* Permutations: one step of a pass, and one of `subsets` for a set and a cell. A pass shorter than the last
 * figure is not worth comparing. */
static const double PERMUTATIONS_STEP_SECONDS = 1e-9, PERMUTATIONS_SUBSET_SECONDS = 2e-10,
                    BRIEF_PERMUTATIONS_SECONDS = 2e-3;

/* A cell of a board with few marks takes as long as so many states, whatever it holds. */
enum { MARKS_STATES_FOR_A_CELL = 200 };
