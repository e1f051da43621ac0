/* ways: counts, weighs and optimises the sequences, boards, tilings and paths that obey stated rules.
 *
 * A context holds the limits and the last message. A model is parsed text. A query is a model with values for
 * its parameters, and everything is asked of a query.
 *
 * These hold for every function, unless it says otherwise:
 *
 * Result:    a ways_status. After any but WAYS_OK, ways_message tells why, a handle that was to be made is
 *            NULL, a number that was to be set is unchanged, and the context can be used again. WAYS_LIMIT
 *            (memory or time) and WAYS_CANCELLED can come from any call. The library never prints or exits.
 * Ownership: strings are UTF-8, end in '\0', and are copied. The caller initialises and clears each mpz_t.
 *            A handle is freed before the handles that it was made from, and freeing NULL does nothing.
 * Threads:   a context and the handles made with it serve one thread at a time, except that queries in any
 *            number of threads may share a model. A callback runs on the calling thread, and does not call
 *            the library with the same context.
 * Cost:      constant, or that of copying the arguments.
 * Growth:    structures are made only by the library, and later versions may add members at their end.
 */
#ifndef WAYS_H
#define WAYS_H

#include <gmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define WAYS_API __attribute__((visibility("default")))
#else
#define WAYS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* How a call ended. The first five are also the command's exit statuses. */
typedef enum {
    WAYS_OK = 0,
    WAYS_REJECTED = 1, /* the outcome that was given breaks the rules, or the recurrence is false */
    WAYS_INVALID = 2,  /* a fault in the call, the model or the input */
    WAYS_LIMIT = 3,    /* a valid question that is past a limit, or has no such answer */
    WAYS_IO = 4,       /* a failure to read or write */
    WAYS_CANCELLED = 5 /* a callback asked to stop */
} ways_status;

/* ---- Contexts ---- */

typedef struct ways_context ways_context;

typedef struct {
    const char *phase; /* what is being done, in a few words */
    double fraction;   /* of the phase that is done, from 0 to 1; negative if unknown */
    size_t bytes;      /* memory in use */
} ways_progress;

typedef void ways_warning_callback(void *user, const char *message);
typedef void ways_progress_callback(void *user, const ways_progress *progress);
typedef bool ways_cancel_callback(void *user);

/* NULL if there is no memory. */
WAYS_API ways_context *ways_context_new(void);
WAYS_API void ways_context_free(ways_context *ctx);

/* Why the last call failed, as whole lines with the place, a caret and a hint; "" if it did not. The text is
 * the context's, and lasts until the next call. */
WAYS_API const char *ways_message(const ways_context *ctx);

typedef enum {
    WAYS_PART_FILE,
    WAYS_PART_MESSAGE, /* what is wrong, in one line */
    WAYS_PART_EXCERPT, /* the faulty line, and under it a line with the caret */
    WAYS_PART_HINT
} ways_part;

/* These take apart a text from ways_message or a warning callback. They need no context, and any thread or
 * signal handler may call them. A part is *size bytes of `message`, without a last newline or '\0', or NULL
 * if it is absent. Lines and columns count characters from 1, and are 0 for a message without a place. */
WAYS_API const char *ways_message_part(const char *message, ways_part part, size_t *size);
WAYS_API int64_t ways_message_line(const char *message);
WAYS_API int64_t ways_message_column(const char *message);

/* For all the context's handles together. The default, 0, is what the machine and its cgroup allow. Either
 * way, it is capped by what `ulimit -v` and `ulimit -d` leave. */
WAYS_API void ways_set_memory_limit(ways_context *ctx, size_t bytes);

/* At most so many, up to 256. The default, 0, is one for each core that the process may run on, within its
 * cgroup's CPU quota. No answer depends on it. */
WAYS_API void ways_set_threads(ways_context *ctx, int threads);

/* Work stops with WAYS_LIMIT once so many seconds have passed from now; 0 lifts the limit. */
WAYS_API void ways_set_time_limit(ways_context *ctx, double seconds);

/* Each replaces the earlier callback, and NULL removes it. A warning has the form of a message. Progress
 * comes at most ten times a second. The cancel callback is asked every few milliseconds, though not during
 * one product of huge numbers, and stops the call by returning true. */
WAYS_API void ways_on_warning(ways_context *ctx, ways_warning_callback *callback, void *user);
WAYS_API void ways_on_progress(ways_context *ctx, ways_progress_callback *callback, void *user);
WAYS_API void ways_on_cancel(ways_context *ctx, ways_cancel_callback *callback, void *user);

/* One run of a method of counting. It lasts only during the callback. */
typedef struct {
    const char *method;      /* a constant, as ways_query_set_method takes it */
    double estimated_states; /* by the plan that it followed, which may be far out; 0 if that has no figure */
} ways_run;

typedef void ways_run_callback(void *user, const ways_run *run);

/* As those above. It is called when a run ends, also in a failure. An answer may take several runs, or none
 * if it comes from work that terms share or from a checkpoint. */
WAYS_API void ways_on_run(ways_context *ctx, ways_run_callback *callback, void *user);

/* The most bytes that have been counted against the memory limit at one time. */
WAYS_API size_t ways_memory_peak(const ways_context *ctx);

/* "MAJOR.MINOR.PATCH", a constant. */
WAYS_API const char *ways_version(void);

/* Sets *name to a constant: "portable", "neon", "avx2" or "avx512". It is the best that the CPU has, unless
 * the environment variable WAYS_KERNEL names one; WAYS_INVALID if that one cannot run. */
WAYS_API ways_status ways_kernel(ways_context *ctx, const char **name);

/* Reads an integer expression of 64 bits, such as `1e18`, `2^32` or `100,000`; else WAYS_INVALID. `origin`
 * stands for a file's name in the message. */
WAYS_API ways_status ways_parse_integer(ways_context *ctx, const char *origin, const char *typed,
                                        int64_t *number);

/* The one of `count` words that was probably meant, or NULL. Its cost is linear in the words. */
WAYS_API const char *ways_suggest(const char *typed, const char *const *words, size_t count);

/* ---- Models ---- */

typedef struct ways_model ways_model;

/* Parses `size` bytes, in UTF-8 or UTF-16 and with any line ends; WAYS_INVALID for a fault in them. `name`
 * is the file's name in messages. Its cost is linear in the text. */
WAYS_API ways_status ways_model_parse(ways_context *ctx, ways_model **made, const char *name,
                                      const char *bytes, size_t size);

/* The same for the file of that name or, if there is none, for the built-in model. WAYS_INVALID if there is
 * neither, and WAYS_IO if the file cannot be read. */
WAYS_API ways_status ways_model_load(ways_context *ctx, ways_model **made, const char *name);

/* The same model with a statistic, an expression written as a goal is. Its counts have a term for each value
 * that the statistic takes, as in `count --by`. WAYS_INVALID for `paths` and for cases. It does not need
 * `handle` to last. */
WAYS_API ways_status ways_model_by(ways_context *ctx, ways_model **made, const ways_model *handle,
                                   const char *statistic);
WAYS_API void ways_model_free(ways_model *handle);

typedef enum {
    WAYS_HOLDS_INTEGERS,
    WAYS_HOLDS_FRACTIONS,
    WAYS_HOLDS_CHARACTERS, /* `of "..."` */
    WAYS_HOLDS_WORDS,      /* `as text` */
    WAYS_HOLDS_GRAPH
} ways_holds;

/* It and what it points to last only during the callback. */
typedef struct {
    const char *name;
    ways_holds holds;
    size_t dimensions;    /* 0 for one number, word or graph, 1 for a list, and 2 for a table */
    const char *sizes[2]; /* as they are written, cut to 255 bytes; or NULL */
    bool has_default;     /* it is a `let` */
    bool ragged;          /* a row's length depends on its number */
    bool one_way;         /* a graph whose edges routes take only forwards */
    bool is_input;        /* unless it is set, the input gives it, perhaps as the size of an array */
    bool is_idle;         /* it is a `let` that nothing uses, so setting it is WAYS_INVALID */
} ways_parameter;

typedef void ways_parameter_callback(void *user, const ways_parameter *described);

/* Describes each parameter that can be set. Any thread may call it. */
WAYS_API void ways_model_parameters(const ways_model *handle, ways_parameter_callback *callback, void *user);

/* The name of built-in model number `index`, a constant. They are sorted, and NULL follows the last. */
WAYS_API const char *ways_builtin_name(size_t index);

/* Sets *content to the built-in model's text, a constant; WAYS_INVALID if there is none of that name. */
WAYS_API ways_status ways_builtin_text(ways_context *ctx, const char *name, const char **content);

typedef enum { WAYS_GOAL_NONE, WAYS_GOAL_MAXIMIZE, WAYS_GOAL_MINIMIZE, WAYS_GOAL_AVERAGE } ways_goal;

/* Any thread may call it. */
WAYS_API ways_goal ways_model_goal(const ways_model *handle);

/* Whether its outcomes are tilings. Any thread may call it. */
WAYS_API bool ways_model_has_tiles(const ways_model *handle);

/* ---- Queries ---- */

typedef struct ways_query ways_query;

/* With no value, no input, and the model's own modulus. The model may come from another context. */
WAYS_API ways_status ways_query_new(ways_context *ctx, ways_query **made, const ways_model *handle);
WAYS_API void ways_query_free(ways_query *query);

/* Each gives a parameter its value, in place of an earlier one, and it is then not read from the input.
 * WAYS_INVALID if the model has no such parameter, or the value does not suit it. A range is not empty, and
 * of several, the one set first varies slowest. `typed` is as on the command line: an integer expression, a
 * range, a word, or an array or a graph file with `/` between its rows. A range is FIRST..LAST or FIRST..,
 * perhaps with :STEP, or a list such as `[1,5,10..20]`. Its ends may use other parameters, and the ranges set
 * before it; where it is then empty, it gives no term. */
WAYS_API ways_status ways_query_set(ways_query *query, const char *name, const char *typed);
WAYS_API ways_status ways_query_set_integer(ways_query *query, const char *name, int64_t number);
WAYS_API ways_status ways_query_set_range(ways_query *query, const char *name, int64_t first, int64_t last);

/* The same for an array, row by row; a list has one column, and a lone fraction one row too. A size that the
 * model leaves open is taken from it, and any other must agree when a question is asked. WAYS_INVALID for a
 * denominator of 0, and for characters, words and rows of several lengths, which ways_query_set takes. */
WAYS_API ways_status ways_query_set_array(ways_query *query, const char *name, const int64_t *numbers,
                                          size_t rows, size_t columns);
WAYS_API ways_status ways_query_set_fractions(ways_query *query, const char *name, const int64_t *numerators,
                                              const int64_t *denominators, size_t rows, size_t columns);

/* The same for words, for rows of characters, of which a list has one, and for the lines of a graph file.
 * Nothing in a word or a row is taken for a separator, and a character must be one that the model lists. */
WAYS_API ways_status ways_query_set_strings(ways_query *query, const char *name, const char *const *strings,
                                            size_t count);

/* Whether two ranges are read by antidiagonals: by the rising sum of the places in them, and then by the
 * place in the first. The terms stop before the first antidiagonal that is not whole. A count is then
 * WAYS_INVALID unless there are just two ranges. */
WAYS_API ways_status ways_query_set_antidiagonals(ways_query *query, bool wanted);

/* The first index of the format "bfile", which is otherwise 1; and the least n of a formula or of a
 * recurrence that is checked, for which a negative one is WAYS_INVALID. */
WAYS_API ways_status ways_query_set_offset(ways_query *query, int64_t offset);

#define WAYS_EXACT 0

/* Each replaces the other, and the model's `mod` and `digits`. A modulus is from 1 to 2^63 - 1, or
 * WAYS_EXACT; else WAYS_INVALID. A negative number of digits is WAYS_INVALID, and more than a million
 * WAYS_LIMIT. */
WAYS_API ways_status ways_query_set_modulus(ways_query *query, uint64_t modulus);
WAYS_API ways_status ways_query_set_digits(ways_query *query, int64_t digits);

/* "auto", "sweep", "subsets", "split", "matrix", "recurrence", "paths", "lanes", "eliminate", "motzkin",
 * "regions", "mates", "totals", "permutations" or "search"; else WAYS_INVALID. A count by a method that does
 * not apply is WAYS_LIMIT. */
WAYS_API ways_status ways_query_set_method(ways_query *query, const char *name);

/* Where the model's `input` lines read from; `name` is for messages. Each call that needs the input reads the
 * bytes from their start, or the descriptor from where it stands to its end. The bytes are not copied, and
 * the descriptor is not closed. */
WAYS_API ways_status ways_query_set_input(ways_query *query, const char *name, const char *bytes,
                                          size_t size);
WAYS_API ways_status ways_query_set_input_descriptor(ways_query *query, const char *name, int descriptor);

/* Whether some `input` has not been set, so that a count would read. */
WAYS_API bool ways_query_needs_input(const ways_query *query);

/* Counts then keep each finished term and residue in this folder, which is made if need be, and resume from
 * it. A long sweep is saved every `seconds`, and when it is cancelled. A count is WAYS_INVALID if the folder
 * holds another model's work, and WAYS_IO if it cannot be written. NULL ends the saving. */
WAYS_API ways_status ways_query_set_checkpoint(ways_query *query, const char *folder, double seconds);

/* Gives every member's `size` bytes to every member, in their order, as MPI_Allgather does; false if it
 * fails. All the members call it equally often, and `size` is a few thousand and always the same. */
typedef bool ways_exchange_callback(void *user, const void *mine, void *all, size_t size);

/* Makes this query number `member`, from 0, of `members` that share the terms and residues of each count;
 * WAYS_INVALID if it is not one of them. All make the same calls with the same model, values and input, and
 * all get every answer. When one fails, the caller must stop the others, which wait for it. */
WAYS_API ways_status ways_query_set_team(ways_query *query, int member, int members,
                                         ways_exchange_callback *exchange, void *user);

/* ---- Values ---- */

/* An answer. It needs only its context to last. */
typedef struct ways_value ways_value;

typedef enum {
    WAYS_VALUE_NONE,    /* there is no outcome, or no weight to divide by */
    WAYS_VALUE_INTEGER, /* also a residue, and a best value */
    WAYS_VALUE_FRACTION,
    WAYS_VALUE_DECIMAL /* rounded half to even */
} ways_value_kind;

WAYS_API ways_value_kind ways_value_kind_of(const ways_value *answer);

/* Both are the value's own. A fraction is in lowest terms, with its sign in the numerator. A decimal's
 * denominator is 10^digits. None is 0 over 1. */
WAYS_API mpz_srcptr ways_value_numerator(const ways_value *answer);
WAYS_API mpz_srcptr ways_value_denominator(const ways_value *answer);

/* The places after a decimal's point; 0 for the other kinds. */
WAYS_API int64_t ways_value_digits(const ways_value *answer);

/* Sets *printed to the value's own text, as the command prints it: "18", "-7/2" or "0.250". For none, it is
 * what the model's `otherwise` says, or else NULL. A term's callback may call this. Its cost is that of a few
 * products of numbers of that size. */
WAYS_API ways_status ways_value_text(ways_value *answer, const char **printed);
WAYS_API void ways_value_free(ways_value *answer);

/* ---- Counts and solutions ---- */

/* Sets `count` to the number of outcomes, or the sum of their weights, reduced by the modulus. It ignores
 * `digits`, and is WAYS_LIMIT if the sum is not whole. WAYS_INVALID for a fault in the values or the input,
 * and if there is a range, a statistic or `input t cases`. Its cost is the number of cells times the number
 * of states, or grows with the logarithm of a length whose steps repeat; ways_write_explanation estimates it.
 */
WAYS_API ways_status ways_count(ways_query *query, mpz_t count);

/* It and what it points to last only during the callback. */
typedef struct {
    mpz_srcptr count;    /* NULL if the value is not an integer, which only ways_answer_each gives */
    uint64_t modulus;    /* or WAYS_EXACT */
    int64_t case_number; /* from 1; 0 without `input t cases` */
    size_t ranges;
    const char *const *names; /* of the ranges, the slowest first */
    const int64_t *values;
    ways_value *value;        /* the library frees it */
    const int64_t *statistic; /* its value, or NULL if the model has none */
    const char *outcome;      /* for WAYS_SHOW, if there is one; else NULL */
} ways_term;

/* Returns false to stop, which is WAYS_CANCELLED. */
typedef bool ways_term_callback(void *user, const ways_term *term);

/* As ways_count, for each case and each value of the ranges, which share what work they can. A term of a
 * range is given as soon as it is done. Those of cases are held until all are done. */
WAYS_API ways_status ways_count_each(ways_query *query, ways_term_callback *callback, void *user);

typedef enum {
    WAYS_COUNT, /* the sum of the weights of the outcomes, or of the best ones */
    WAYS_SOLVE, /* the best value or the average; without a goal, the count */
    WAYS_SHOW   /* the same, and each term also has a best outcome; WAYS_INVALID for an average */
} ways_question;

/* As ways_count and ways_count_each, for any question and any kind of value. If there is no outcome to solve
 * for, they succeed, with WAYS_VALUE_NONE. A statistic goes only with WAYS_COUNT. */
WAYS_API ways_status ways_answer(ways_query *query, ways_question question, ways_value **made);
WAYS_API ways_status ways_answer_each(ways_query *query, ways_question question, ways_term_callback *callback,
                                      void *user);

/* ---- Formulas ---- */

typedef struct ways_formula ways_formula;

/* The proved generating function, over the integers, for the one integer parameter that has no value;
 * WAYS_INVALID if there is not just one. WAYS_LIMIT if the model has no finite set of states. It takes about
 * twice as many exact terms as there are states. The formula needs only the query's context to last. */
WAYS_API ways_status ways_formula_new(ways_query *query, ways_formula **made);
WAYS_API void ways_formula_free(ways_formula *handle);

/* The coefficient of z^power, in lowest terms, or NULL past the last. It is the formula's own. */
WAYS_API mpz_srcptr ways_formula_numerator(const ways_formula *handle, size_t power);
WAYS_API mpz_srcptr ways_formula_denominator(const ways_formula *handle, size_t power);

/* The order of the least recurrence, and the first index at which it holds for good. */
WAYS_API size_t ways_formula_order(const ways_formula *handle);
WAYS_API size_t ways_formula_valid_from(const ways_formula *handle);

/* The growth rate in decimal, cut to 30 digits. It is the formula's own. */
WAYS_API const char *ways_formula_growth(const ways_formula *handle);

/* The n at which the sum starts: the least, from the offset or 0 on, that makes the sizes non-negative. */
WAYS_API size_t ways_formula_offset(const ways_formula *handle);

/* Factors the denominator, and finds the polynomials if the sequence has them. Until then, and above order
 * 400, the functions below give 0 and NULL. It cannot be cancelled, and seldom takes a second. */
WAYS_API ways_status ways_formula_factorise(ways_formula *handle);

/* The coefficient of z^power in irreducible factor number `index`, which begins with 1, and how often that
 * divides the denominator. NULL and 0 past the last. */
WAYS_API mpz_srcptr ways_formula_factor(const ways_formula *handle, size_t index, size_t power);
WAYS_API size_t ways_formula_multiplicity(const ways_formula *handle, size_t index);

/* 1 for a polynomial, more for a quasi-polynomial; 0 if it is neither, or ends, or its period passes 2^32. */
WAYS_API size_t ways_formula_period(const ways_formula *handle);

/* From n = valid_from - order on, a(n) is the polynomial for n modulo the period, over its divisor. These
 * give its coefficient of n^power and that divisor; NULL past the last, and for a period above 60. */
WAYS_API mpz_srcptr ways_formula_polynomial(const ways_formula *handle, size_t residue, size_t power);
WAYS_API mpz_srcptr ways_formula_divisor(const ways_formula *handle, size_t residue);

/* Proves a recurrence as the OEIS writes it, such as "a(n) = 2*a(n-1) - a(n-3) for n > 4", in `size` bytes of
 * UTF-8 or UTF-16. If it is false, the result is WAYS_REJECTED, and *failing is set to the first n that
 * fails, unless it is NULL. WAYS_INVALID for a text that cannot be read; else it is refused as a formula is.
 * It takes the terms up to the one that fails, or about as many as the states and the order together. */
WAYS_API ways_status ways_prove(ways_query *query, const char *bytes, size_t size, int64_t *failing);

/* ---- Outcomes ---- */

/* The outcomes of a query in their order, as text. The modulus plays no part. A text that is returned is the
 * handle's, and lasts until its next call. After a lack of memory or time, the handle can only be freed. */
typedef struct ways_outcomes ways_outcomes;

/* Reads the input, as ways_count does. The first count, rank, unrank or sample then costs an exact count, and
 * keeps its layers, or as many as fit; later ones cost a walk over the cells. */
WAYS_API ways_status ways_outcomes_new(ways_query *query, ways_outcomes **made);
WAYS_API void ways_outcomes_free(ways_outcomes *handle);

WAYS_API ways_status ways_outcomes_count(ways_outcomes *handle, mpz_t count);

/* Sets *found to the next outcome, or to NULL after the last. It needs no count. */
WAYS_API ways_status ways_outcomes_next(ways_outcomes *handle, const char **found);

/* Ranks count from 0. One past the end is WAYS_LIMIT, and a negative one WAYS_INVALID. */
WAYS_API ways_status ways_outcomes_unrank(ways_outcomes *handle, const mpz_t rank, const char **found);

/* Draw number `draw` of the seed: exactly uniform, and the same everywhere. WAYS_LIMIT if there is no
 * outcome. */
WAYS_API ways_status ways_outcomes_sample(ways_outcomes *handle, uint64_t seed, uint64_t draw,
                                          const char **found);

/* Both are WAYS_INVALID for a text of the wrong form, and WAYS_REJECTED, naming the rule and the cells, for
 * an outcome that breaks a rule. A check needs no count. */
WAYS_API ways_status ways_outcomes_rank(ways_outcomes *handle, const char *typed, mpz_t rank);
WAYS_API ways_status ways_outcomes_check(ways_outcomes *handle, const char *typed);

/* ---- What the commands print ---- */

/* Takes the next whole lines. Returns false if it cannot, which is WAYS_IO. The one line of counts in the
 * format "oeis" comes a term at a time, and is ended even after a failure. */
typedef bool ways_write_callback(void *user, const char *bytes, size_t size);

/* Each function below has the limits and cost of its counterpart above. `format` is one of those listed, or
 * NULL for the first; any other is WAYS_INVALID. */

/* "text", "json", "bfile" or "oeis". The last two have a 0 for each value that a statistic skips. */
WAYS_API ways_status ways_write_counts(ways_query *query, const char *format, ways_write_callback *write,
                                       void *user);

/* The same for any question. WAYS_SHOW takes "text", "json", "grid", "colour-grid", for one term "svg", and
 * for a graph "dot". A term that has no value is WAYS_LIMIT, unless the model says `otherwise`. */
WAYS_API ways_status ways_write_answers(ways_query *query, ways_question question, const char *format,
                                        ways_write_callback *write, void *user);

/* "text", "json", "latex", "gp", "mathematica" or "oeis". */
WAYS_API ways_status ways_write_formula(ways_query *query, const char *format, ways_write_callback *write,
                                        void *user);

/* What ways_prove has proved, as "text" or "json". */
WAYS_API ways_status ways_write_proof(ways_query *query, const char *bytes, size_t size, const char *format,
                                      ways_write_callback *write, void *user);

/* The states, the recurrence and the method, as "text", "markdown", "json" or "dot". Values may be missing,
 * and input is read only if it was set (of cases, the first). Its cost is bounded, whatever the sizes. */
WAYS_API ways_status ways_write_explanation(ways_query *query, const char *format, ways_write_callback *write,
                                            void *user);

/* A standalone solution in "c", "cpp" or "python", in which the values that were set are constants.
 * WAYS_LIMIT if no program covers the model. No input is read. */
WAYS_API ways_status ways_write_program(ways_query *query, const char *format, ways_write_callback *write,
                                        void *user);

/* These three take "text", "json", "grid", "colour-grid", "svg" or, for a graph, "dot". A negative limit is
 * none. */
WAYS_API ways_status ways_write_list(ways_query *query, int64_t limit, const char *format,
                                     ways_write_callback *write, void *user);
WAYS_API ways_status ways_write_samples(ways_query *query, uint64_t seed, uint64_t draws, const char *format,
                                        ways_write_callback *write, void *user);
WAYS_API ways_status ways_write_unranked(ways_query *query, const char *rank, const char *format,
                                         ways_write_callback *write, void *user);

/* A rank, or "ok", for each outcome, up to the first that fails; as "text" or "json". */
WAYS_API ways_status ways_write_ranks(ways_query *query, const char *typed, const char *format,
                                      ways_write_callback *write, void *user);
WAYS_API ways_status ways_write_checks(ways_query *query, const char *typed, const char *format,
                                       ways_write_callback *write, void *user);

/* Where `rank` or `typed` is NULL, the last three take one from each line of this descriptor, and share the
 * work between them. If it is also the input's, the lines follow the input. */
WAYS_API ways_status ways_query_set_lines(ways_query *query, const char *name, int descriptor);

/* Writes `count` outcomes that are given as text, in the formats of a list. It needs no count, and checks no
 * rule. */
WAYS_API ways_status ways_write_outcomes(ways_outcomes *handle, const char *const *typed, size_t count,
                                         const char *format, ways_write_callback *write, void *user);

#ifdef __cplusplus
}
#endif
#endif
