/* Arrays of integers or fractions. A line may hold several rows of a table, and a row may take several lines.
 * But a line that holds the end of one row and only a part of another means that a row is short or long. */
#include "input/buffer.h"

#include <inttypes.h>
#include <stdio.h>

/* What malloc takes for the two parts of a fraction, besides their limbs. */
enum { FRACTION_OVERHEAD = 48 };

typedef struct number_table {
    LIST(int64_t) numbers;
    LIST(mpq_t) fractions;
    LIST(size_t) starts; /* of a ragged array's rows */
    size_t reserved;
    int64_t rows, columns; /* either may be OPEN_SIZE; the columns are those of the row in hand */
    bool row_is_line;      /* the columns are taken from the data */
    bool to_end;           /* a list that takes all that is left */
    bool is_list;
    int64_t read, row, in_row, longest; /* `row` rows are finished */
    int64_t line_first;                 /* how many had been read when this line began */
    int64_t line_row;                   /* the row that was in hand then */
    int64_t row_line;                   /* the line where the row began */
    int64_t before_break;               /* how many of the row's numbers came before `last_break` */
    input_mark last_break;              /* the last line end inside this row */
} number_table;

bool input_table_has_begun(const input_reader *in) {
    return in->task.table && in->task.table->read > 0;
}

static bool refuse_row(input_reader *in, const number_table *table, span where, int64_t row, int64_t found) {
    char missing[EXCERPT_SIDE];
    int64_t needed = table->columns;
    if (in->task.declared->ragged && !input_row_length(in, row, &needed))
        return false;
    snprintf(missing, sizeof missing, "a part of row %" PRId64 " of `%.100s`", row, in->task.declared->name);
    if (found < needed && in->grouped.where.source && in->grouped.from.lines_before >= table->row_line)
        return input_fail_grouped(in, missing);
    return fail_at(in->ctx, WAYS_INVALID, where,
                   "row %" PRId64 " of `%s` has %" PRId64 " number%s, but it needs %" PRId64
                   "\nput each row on a line of its own, with no empty cell and no space inside a number",
                   row, in->task.declared->name, found, plural(found), needed);
}

static bool refuse_short(input_reader *in, const number_table *table) {
    const char *name = in->task.declared->name;
    char missing[EXCERPT_SIDE];
    if (table->in_row)
        return refuse_row(in, table, table->last_break.where, table->row + 1, table->in_row);
    if (table->columns == OPEN_SIZE)
        snprintf(missing, sizeof missing, "the first number of `%.100s`", name);
    else
        snprintf(missing, sizeof missing, "%s %" PRId64 " of the %" PRId64 " in `%.100s`",
                 table->is_list ? "number" : "row", table->row + 1, table->rows, name);
    return input_fail_short(in, missing, "check the size, and that the file is complete");
}

/* Finds the length of a ragged array's next row, and finishes those that are empty. */
static bool begin_ragged_row(input_reader *in, number_table *table) {
    for (table->columns = 0; table->columns == 0; table->row += table->columns == 0) {
        if (!LIST_PUSH(in->ctx, &table->starts, (size_t)table->read))
            return false;
        if (table->row == table->rows)
            return true;
        if (!input_row_length(in, table->row + 1, &table->columns))
            return false;
    }
    return true;
}

static bool check_whole_line(input_reader *in, number_table *table) {
    if (table->row == 0)
        table->columns = table->in_row;
    if (table->row == 0 && input_is_square(in))
        table->rows = table->columns;
    table->row_line = in->lines;
    if (table->in_row != table->columns)
        return refuse_row(in, table, input_here(in, 0), table->row + 1, table->in_row);
    table->row++;
    table->in_row = 0;
    return true;
}

/* `taken` numbers have just been read, with no line end inside a row. */
static bool check_layout(input_reader *in, number_table *table, int64_t taken, bool line_ends) {
    int64_t in_row = table->in_row, on_line = table->read - table->line_first;
    if (in_row != 0 && in_row <= taken)
        table->row_line = in->lines;
    if (!line_ends && in_row == 0 && on_line < table->columns)
        return refuse_row(in, table, table->last_break.where, table->row, table->before_break);
    if (!line_ends)
        return true;
    if (in_row != 0 && on_line >= in_row) {
        table->before_break = in_row;
        span where = input_mark_here(in, 0, &table->last_break);
        if (on_line > in_row)
            return refuse_row(in, table, where, table->line_row + 1, on_line);
    }
    table->line_first = table->read;
    table->line_row = table->row;
    return true;
}

static bool advance(input_reader *in, number_table *table, int64_t taken) {
    bool ragged = in->task.declared->ragged, open = table->rows == OPEN_SIZE && !table->to_end;
    table->read += taken;
    table->in_row += taken;
    if (!table->row_is_line) {
        table->row += table->in_row / table->columns;
        table->in_row %= table->columns;
        table->longest = MAX(table->longest, table->columns);
        if (table->columns == 1 && !ragged && !open)
            return true;
    }
    bool line_ends = input_is_boundary(input_skip_in_line(in, NULL));
    if (table->row_is_line ? line_ends && !check_whole_line(in, table)
                           : !check_layout(in, table, taken, line_ends))
        return false;
    if (line_ends && open && table->rows == OPEN_SIZE && input_rows_end(in, NULL)) {
        table->rows = table->row;
        if (table->in_row)
            return refuse_short(in, table);
    }
    return !ragged || table->in_row || begin_ragged_row(in, table);
}

static bool take_fraction(input_reader *in, number_table *table) {
    if (!LIST_RESERVE(in->ctx, &table->fractions, table->fractions.count + 1))
        return false;
    mpq_ptr fraction = table->fractions.at[table->fractions.count++];
    mpq_init(fraction);
    if (!input_fraction(in, fraction))
        return false;
    size_t bytes = FRACTION_OVERHEAD +
                   (mpz_size(mpq_numref(fraction)) + mpz_size(mpq_denref(fraction))) * sizeof(mp_limb_t);
    if (!memory_reserve(in->ctx, bytes))
        return false;
    table->reserved += bytes;
    return advance(in, table, 1);
}

/* Room for as many of the numbers as the bytes that are known to be there can hold, so that a file's array is
 * not copied as it grows. Pages that stay empty are never touched. */
static bool make_room(input_reader *in, number_table *table) {
    if (table->numbers.count < table->numbers.room)
        return true;
    int64_t wanted, left = in->regular ? in->file_end - in->file_start - in->dropped - (int64_t)in->at
                                       : (int64_t)(in->memory_left + in->end - in->at);
    if (table->numbers.at || in->task.measuring ||
        __builtin_mul_overflow(table->rows, table->columns, &wanted))
        return LIST_RESERVE(in->ctx, &table->numbers, table->numbers.count + 1);
    size_t room = (size_t)MAX(MIN(wanted, left / 2 + 1), 1);
    for (size_t k = 0; k < COUNT_OF(in->outgrown) && !table->numbers.at; k++) {
        array *old = in->outgrown[k]; /* fresh pages would cost as much as the reading */
        if (old && __atomic_load_n(&old->references, __ATOMIC_ACQUIRE) == 1 && array_size(old) >= room)
            SWAP(table->numbers.at, old->integers);
    }
    if (!table->numbers.at)
        table->numbers.at = memory_new(in->ctx, room, sizeof *table->numbers.at);
    table->numbers.room = table->numbers.at ? room : 0;
    return table->numbers.at;
}

static bool take_integers(input_reader *in, number_table *table) {
    if (!make_room(in, table))
        return false;
    int64_t *into = table->numbers.at + table->numbers.count, wanted;
    bool one_row = table->in_row || in->task.declared->ragged || (table->rows == OPEN_SIZE && !table->to_end);
    if (table->row_is_line || __builtin_mul_overflow(table->rows - table->row, table->columns, &wanted))
        wanted = OPEN_SIZE;
    if (one_row && !table->row_is_line)
        wanted = table->columns - table->in_row;
    size_t before_line = 0,
           taken =
               input_plain_integers(in, into, MIN((size_t)wanted, table->numbers.room - table->numbers.count),
                                    one_row || table->row_is_line ? OPEN_SIZE : table->columns, &before_line);
    if (before_line) {
        table->line_first = table->read + (int64_t)before_line;
        table->line_row = table->line_first / table->columns;
    }
    if (!taken && !input_integer(in, into))
        return false;
    taken += !taken;
    table->numbers.count += taken;
    return advance(in, table, (int64_t)taken);
}

/* A rehearsal that begins inside an array goes on from a copy of what has been read. That array holds
 * integers, since commas never join a fraction. */
static bool begin_table(input_reader *in, const array *items, number_table *table) {
    const number_table *begun = in->task.table;
    in->task.table = table;
    if (begun) {
        *table = *begun;
        table->numbers = (__typeof__(table->numbers)){0};
        table->starts = (__typeof__(table->starts)){0};
        return LIST_APPEND(in->ctx, &table->numbers, begun->numbers.at, begun->numbers.count) &&
               (!begun->starts.at ||
                LIST_APPEND(in->ctx, &table->starts, begun->starts.at, begun->starts.count));
    }
    bool is_list = in->task.declared->dimensions < 2 && items->columns == 1,
         open = is_list && items->rows == OPEN_SIZE;
    *table = (number_table){.rows = items->rows,
                            .columns = items->columns,
                            .is_list = is_list,
                            .to_end = open && input_takes_the_rest(in)};
    if (open && !table->to_end) {
        table->rows = 1;
        table->columns = OPEN_SIZE;
    }
    table->row_is_line = table->columns == OPEN_SIZE;
    return !in->task.declared->ragged || begin_ragged_row(in, table);
}

bool input_table(input_reader *in, array *items) {
    number_table table;
    bool fractions = parameter_holds_fractions(in->task.declared), ok = begin_table(in, items, &table);
    while (ok && table.columns > 0 && table.row < table.rows) {
        if (input_skip_lines(in, NULL) != INPUT_END)
            ok = fractions ? take_fraction(in, &table) : take_integers(in, &table);
        else if (table.rows == OPEN_SIZE && table.columns != OPEN_SIZE && !table.in_row)
            break;
        else
            ok = refuse_short(in, &table);
    }
    ok = ok &&
         (fractions ? LIST_RESERVE(in->ctx, &table.fractions, 1) : LIST_RESERVE(in->ctx, &table.numbers, 1));
    in->task.table = NULL;
    *items = (array){.references = 1,
                     .rows = (int64_t)table.fractions.count,
                     .columns = 1,
                     .integers = table.numbers.at,
                     .fractions = table.fractions.at,
                     .reserved = table.reserved};
    if (!ok) {
        LIST_FREE(in->ctx, &table.starts);
        return false;
    }
    items->word_starts = table.starts.at;
    items->rows = table.is_list ? table.read : table.rows == OPEN_SIZE ? table.row : table.rows;
    if (!table.is_list)
        items->columns = table.starts.at ? table.longest : table.columns == OPEN_SIZE ? 0 : table.columns;
    return true;
}
