#include "emit/input.h"

#include "input/input.h"

#include <string.h>

static const parameter *declared_as(const program *code, size_t index) {
    return &code->model->parameters.at[index];
}

/* Whether a value of it stands in the input. A size that is a bare name is measured instead. */
static bool is_read(const program *code, size_t index) {
    const parameter *declared = declared_as(code, index);
    return !code->given[index].given && declared->kind != PARAMETER_LET && !parameter_is_hidden(declared) &&
           !(declared->kind == PARAMETER_FREE && declared->measured_by);
}

const char *emit_input_names(program *code) {
    const model *parsed = code->model;
    phrase_list names = {0};
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (parsed->parameters.at[k].kind == PARAMETER_FREE && is_read(code, k))
            phrase_push(code->book, &names, parsed->parameters.at[k].name);
    for (size_t k = 0; k < parsed->inputs.count; k++) {
        const parameter *declared = &parsed->parameters.at[parsed->inputs.at[k]];
        if (is_read(code, parsed->inputs.at[k]))
            phrase_add(code->book, &names,
                       declared->kind == PARAMETER_CASES ? "%s (the number of cases)" : "%s", declared->name);
    }
    return names.count ? phrase_series(code->book, &names, ", ", " and ") : "nothing";
}

/* The space or tab that the array may hold, or a code that no character has. */
static const char *blank_of(const parameter *declared) {
    for (size_t k = 0; k < declared->characters.count; k++)
        if (declared->characters.codes[k] <= ' ')
            return declared->characters.codes[k] == ' ' ? "' '" : "9";
    return "-2";
}

static bool holds_blanks(const parameter *declared) {
    return *blank_of(declared) != '-';
}

snippet emit_read_character(program *code, size_t parameter_index, const char *at, const char *length) {
    const parameter *declared = declared_as(code, parameter_index);
    const char *name = program_name(code, phrase(code->book, "read_%s", declared->name));
    DEFINE(code,
           "def int $1(int place, int length) {\n"
           "int letter = read_letter($2, place == 1)\n"
           "if place == length and (peek() > ' ' or ($2 > 0 and peek() == $2)): stop(\"a row is too long\")\n"
           "if $3: return letter\n"
           "stop(\"a character is missing, or is not one of those allowed\")\n"
           "}",
           name, blank_of(declared),
           snippet_among(code, snippet_of_sort("letter", SORT_CHARACTER), declared->characters).text);
    return snippet_of_sort(FILL(code, "$1($2, $3)", name, at, length), SORT_CHARACTER);
}

static void declare_integer(program *code, size_t index, snippet initial) {
    const char *name = program_name(code, declared_as(code, index)->name);
    WRITE(code, "int $1 = $2", name, initial.text);
    code->parameters[index] = snippet_variable(name, initial.least, initial.most);
}

static bool can_declare(const program *code, const expr *definition) {
    bool read[MOST_PARAMETERS];
    model_mark_parameters(code->model, definition, code->given, read);
    for (size_t k = 0; k < code->model->parameters.count; k++)
        if (read[k] && !code->given[k].given && declared_as(code, k)->kind != PARAMETER_LET &&
            !code->parameters[k].text)
            return false;
    return true;
}

/* Declares each `let` that depends on the input, once all that it needs has been read. If there is a
 * `user`, only those that it reads. */
static void declare_lets(program *code, const expr *user) {
    bool read[MOST_PARAMETERS];
    if (user)
        model_mark_parameters(code->model, user, code->given, read);
    for (size_t k = 0; k < code->model->lets.count; k++) {
        size_t index = code->model->lets.at[k];
        const expr *definition = declared_as(code, index)->definition;
        if ((!user || read[index]) && !code->given[index].given && !code->parameters[index].text &&
            can_declare(code, definition) && !expr_is_known(code->model, code->given, definition))
            declare_integer(code, index, translate_fixed(code, definition));
    }
}

snippet emit_size(program *code, const expr *size, const char *wish) {
    snippet made = snippet_keep(code, wish, translate_fixed(code, size));
    snippet fits = snippet_within(code, made, snippet_integer(code, 0), snippet_integer(code, LARGEST_SIDE));
    WRITE(code, "if $1 or $2: stop(\"a size is out of range\")", snippet_with(code, OP_LESS, made, 0).text,
          snippet_with(code, OP_GREATER, made, LARGEST_SIDE).text);
    if (fits.constant)
        return fits.value.number ? made : snippet_integer(code, 0);
    made.least = MAX(made.least, 0);
    made.most = MIN(made.most, LARGEST_SIDE);
    if (lowered_of(size)->kind == LOWERED_PARAMETER)
        code->parameters[lowered_of(size)->index] = made;
    return made;
}

static const char *type_of(const parameter *declared) {
    return parameter_holds_fractions(declared) ? "number" : "int";
}

static const char *name_array(program *code, size_t index, snippet rows, snippet columns) {
    const parameter *declared = declared_as(code, index);
    value_sort sort = parameter_holds_fractions(declared)    ? SORT_EXACT
                      : declared->kind == PARAMETER_INTEGERS ? SORT_NUMBER
                                                             : SORT_CHARACTER;
    code->parameters[index] = snippet_of_sort(program_name(code, declared->name), sort);
    code->shapes[index] = (input_shape){rows, columns, .is_table = declared->dimensions == 2};
    return code->parameters[index].text;
}

static const char *item_reader(program *code, size_t index, bool listed) {
    const parameter *declared = declared_as(code, index);
    if (declared->kind == PARAMETER_CHARACTERS) {
        const input_shape *shape = &code->shapes[index];
        return (listed            ? emit_read_character(code, index, "0", "(-1)")
                : shape->is_table ? emit_read_character(code, index, "j", shape->columns.text)
                                  : emit_read_character(code, index, "i", shape->rows.text))
            .text;
    }
    return parameter_holds_fractions(declared) ? (declared->used ? "read_fraction()" : "pass_fraction()")
           : listed                            ? "read_listed()"
                                               : "read_integer()";
}

/* The size along an axis, or no text if the data decides it. */
static snippet stated_size(program *code, const parameter *declared, size_t axis) {
    size_t name = declared->size_names[axis];
    if (axis >= declared->dimensions)
        return snippet_integer(code, 1);
    if (name && !code->given[name - 1].given && !code->parameters[name - 1].text)
        return (snippet){0};
    return emit_size(code, declared->sizes[axis],
                     phrase(code->book, "%s_%s", declared->name, axis ? "columns" : "rows"));
}

/* Gives a measured size to its name. If that has a value by now, they must agree. */
static snippet settle_size(program *code, const parameter *declared, size_t axis, snippet stated,
                           const char *found) {
    size_t name = declared->size_names[axis];
    if (stated.text)
        return stated;
    if (code->parameters[name - 1].text)
        WRITE(code, "if $1 != $2: stop(\"the sizes do not agree\")", found, code->parameters[name - 1].text);
    else
        declare_integer(code, name - 1, snippet_variable(found, 0, LARGEST_SIDE));
    return code->parameters[name - 1];
}

/* The names of `(w, v)[n]` that are read together with the input at this place, itself included. */
static size_t group_of(const program *code, size_t rank, size_t *members) {
    const model *parsed = code->model;
    size_t count = 0;
    for (size_t k = rank; k < parsed->inputs.count; k++) {
        if (k > rank && !declared_as(code, parsed->inputs.at[k])->continues_row)
            break;
        if (!code->given[parsed->inputs.at[k]].given)
            members[count++] = parsed->inputs.at[k];
    }
    return count;
}

static void read_sized(program *code, const size_t *members, size_t count, snippet rows, snippet columns) {
    bool is_table = declared_as(code, members[0])->dimensions == 2;
    for (size_t k = 0; k < count; k++)
        WRITE(code, is_table ? "$1 $2[$3 + 1][$4 + 1]" : "$1 $2[$3 + 1]",
              type_of(declared_as(code, members[k])), name_array(code, members[k], rows, columns), rows.text,
              columns.text);
    int depth = code->depth;
    WRITE(code, is_table ? "for i in 1..$1 {\nfor j in 1..$2 {" : "for i in 1..$1 {", rows.text,
          columns.text);
    for (size_t k = 0; k < count; k++)
        WRITE(code, is_table ? "$1[i][j] = $2" : "$1[i] = $2", code->parameters[members[k]].text,
              item_reader(code, members[k], false));
    program_close(code, depth);
}

static bool ends_the_input(const program *code, size_t index) {
    return code->model->inputs.at[code->model->inputs.count - 1] == index && code->depth == 1;
}

/* Lines of items, where a size is missing. */
static void read_measured(program *code, const size_t *members, size_t count, snippet rows, snippet columns) {
    const parameter *declared = declared_as(code, members[0]);
    bool letters = declared->kind == PARAMETER_CHARACTERS, is_table = declared->dimensions == 2;
    const char *items = program_name(code, "items"), *lines = program_name(code, "lines"),
               *blank = blank_of(declared);
    const char *more = letters && holds_blanks(declared) ? FILL(code, "peek() == $1 or line_goes_on()", blank)
                                                         : "line_goes_on()";
    bool is_last = ends_the_input(code, members[0]);
    const char *length = program_name(code, "row_length");
    WRITE(code, "$1 $2[]\nint $3 = 0\nint $4 = 0", type_of(declared), items, lines, length);
    WRITE(code, letters ? "" : "gaps_met = 0");
    WRITE(code, holds_blanks(declared) ? "lines_go_on()" : "input_goes_on()");
    if (letters || (is_table ? !columns.text : count == 1 && !is_last)) /* only these cannot be empty */
        WRITE(code, "if peek() < 0 and $1: stop(\"the input ends too soon\")",
              rows.text ? snippet_with(code, OP_GREATER, rows, 0).text : "1");
    WRITE(code, "while $1 {\nwhile $2: push($3, $4)\n$5 += 1",
          rows.text ? FILL(code, "$1 < $2", lines, rows.text) : "peek() >= 0", more, items,
          item_reader(code, members[0], true), lines);
    if (is_table || count > 1)
        WRITE(code,
              "if len($1) % $2 != 0 or ($2 > 1 and len($1) / $2 != $3): stop(\"the rows differ in length\")\n"
              "$3 = len($1) / $2\nif not rows_go_on($4): break",
              items, lines, length, blank);
    else if (!letters && is_last)
        WRITE(code, "if not input_goes_on(): break\ngaps_met |= 2");
    else
        WRITE(code, "break");
    WRITE(code, "}");
    const char *width = FILL(code, "len($1) / max($2, 1)", items, lines);
    if (is_table) {
        rows = settle_size(code, declared, 0, rows, lines);
        columns = settle_size(code, declared, 1, columns, width);
    } else {
        rows = settle_size(code, declared, 0, rows, count > 1 ? lines : FILL(code, "len($1)", items));
    }
    const char *across = is_table ? columns.text : program_integer(code, (int64_t)count);
    WRITE(code, "if len($1) != $2 * $3: stop(\"a row has the wrong length\")", items, rows.text, across);
    for (size_t k = 0; k < count; k++)
        WRITE(
            code,
            is_table
                ? "$1 $2[$3 + 1][$4 + 1]\nfor i in 1..$3: for j in 1..$4: $2[i][j] = $5[(i - 1) * $4 + j - 1]"
                : "$1 $2[$3 + 1]\nfor i in 1..$3: $2[i] = $5[(i - 1) * $4 + $6]",
            type_of(declared), name_array(code, members[k], rows, columns), rows.text, across, items,
            program_integer(code, (int64_t)k));
}

/* For `solve`, a mark that the model does not quote would end the word. */
static const char *word_reader(program *code, const char *name) {
    const char *parts = "0";
    for (const char *mark = ",;\""; *mark; mark++)
        if (!model_quotes(code->model, *mark))
            parts = phrase(code->book, "%s or letter == '%c'", parts, *mark);
    return FILL(code,
                "if not input_goes_on(): stop(\"expected a word\")\n"
                "while peek() > ' ' {\n"
                "int letter = take()\n"
                "if $2: stop(\"only white space may part words\")\n"
                "push($1, letter)\n"
                "}",
                name, parts);
}

/* Words, and rows of several lengths. */
static void read_uneven(program *code, size_t index, snippet rows) {
    const parameter *declared = declared_as(code, index);
    bool words = declared->kind == PARAMETER_WORDS;
    const char *name = name_array(code, index, rows, snippet_integer(code, 1));
    const char *starts = code->shapes[index].starts =
        program_name(code, phrase(code->book, "%s_start", declared->name));
    const char *zero = parameter_holds_fractions(declared) ? "ZERO" : "0";
    WRITE(code, "$1 $2[]\nint $3[]\npush($2, $4)\npush($3, 0)\npush($3, 0)", type_of(declared), name, starts,
          zero);
    translation here = {code, .row = snippet_variable("i", 1, LARGEST_SIDE)};
    if (rows.text) {
        WRITE(code, "for i in 1..$1 {", rows.text);
    } else {
        here.row.text = FILL(code, "(len($1) - 1)", starts);
        WRITE(code, "$1\nwhile $2 {",
              words && !ends_the_input(code, index) ? "if not input_goes_on(): stop(\"expected a word\")"
                                                    : "input_goes_on()",
              !words ? FILL(code, "len($1) == 2 or rows_go_on(-2)", starts)
                     : (ends_the_input(code, index) ? "input_goes_on()" : "line_goes_on()"));
    }
    if (words)
        program_write(code, word_reader(code, name));
    else
        WRITE(code,
              "int columns = $1\nif columns < 0: stop(\"a size is out of range\")\nfor j in 1..columns: "
              "push($2, $3)",
              translate_written(&here, declared->sizes[1]).text, name, item_reader(code, index, false));
    WRITE(code, "push($1, len($2) - 1)\n}", starts, name);
    code->shapes[index].rows = settle_size(code, declared, 0, rows, FILL(code, "len($1) - 2", starts));
}

static void set_modulus(program *code) {
    WRITE(code, "MOD = $1\nif MOD < 1: stop(\"the modulus must be positive\")",
          translate_fixed(code, code->model->modulus).text);
}

/* A fraction is reduced as it is read, so the modulus must be known by then. */
static void prepare_fractions(program *code, const parameter *declared) {
    if (!code->reads_modulus || !parameter_holds_fractions(declared) || !declared->used)
        return;
    if (can_declare(code, code->model->modulus))
        set_modulus(code);
    else
        program_refuse(code, declared->where, "a program must read the modulus before any fraction");
}

static void read_array(program *code, size_t rank) {
    size_t index = code->model->inputs.at[rank];
    size_t *members = book_new(code->book, code->model->inputs.count, sizeof *members);
    const parameter *declared = declared_as(code, index);
    snippet one = snippet_integer(code, 1);
    if (!members)
        return;
    declare_lets(code, NULL);
    size_t count = group_of(code, rank, members);
    for (size_t k = 0; k < count; k++)
        prepare_fractions(code, declared_as(code, members[k]));
    if (declared->kind == PARAMETER_FRACTION) {
        WRITE(code, "number $1[2]\n$1[1] = $2", name_array(code, index, one, one),
              item_reader(code, index, false));
    } else if (declared->kind == PARAMETER_WORD) {
        const char *length = program_name(code, phrase(code->book, "%s_length", declared->name));
        const char *name = name_array(code, index, snippet_variable(length, 1, LARGEST_SIDE), one);
        WRITE(code, "int $1[]\npush($1, 0)\n$2\nint $3 = len($1) - 1", name, word_reader(code, name), length);
    } else if (declared->kind == PARAMETER_WORDS || declared->ragged) {
        read_uneven(code, index, stated_size(code, declared, 0));
    } else {
        snippet rows = stated_size(code, declared, 0), columns = stated_size(code, declared, 1);
        (rows.text && columns.text ? read_sized : read_measured)(code, members, count, rows, columns);
    }
}

/* An array from the command line becomes a flat list of constants. */
static void declare_given(program *code, size_t index) {
    const array *items = code->given[index].array;
    if (items->fractions || items->graph) {
        program_refuse(code, declared_as(code, index)->where, "a program reads it from its own input");
        return;
    }
    name_array(code, index, snippet_integer(code, items->rows), snippet_integer(code, items->columns));
    phrase_list values = {0}, starts = {0};
    phrase_push(code->book, &values, "0");
    for (size_t k = 0; k < array_size(items); k++)
        phrase_push(code->book, &values,
                    program_integer(code, items->integers ? items->integers[k] : items->characters[k]));
    for (int64_t row = 0; row <= items->rows + 1; row++)
        phrase_add(code->book, &starts, "%zu", row ? array_row_start(items, row) : 0);
    code->parameters[index].text = program_list(code, "int", declared_as(code, index)->name, NULL, &values);
    if (code->shapes[index].is_table || items->word_starts)
        code->shapes[index].starts = program_list(code, "int", "starts", NULL, &starts);
}

/* Puts an array that the model searches into a table. */
static void index_array(program *code, size_t index) {
    const parameter *declared = declared_as(code, index);
    input_shape *shape = &code->shapes[index];
    snippet one = snippet_integer(code, 1);
    for (int pairs = 0; pairs < 2 && shape->rows.text; pairs++) {
        if (!declared->searched[pairs] || shape->sets[pairs])
            continue;
        snippet row = snippet_between("i", one, shape->rows), length = snippet_row_length(code, index, row);
        shape->sets[pairs] =
            program_name(code, phrase(code->book, "%s_%s", declared->name, pairs ? "pairs" : "values"));
        WRITE(code,
              pairs ? "table $1[2]\nfor i in 1..$2: intern($1, $4, $5)"
              : shape->is_table || shape->starts
                  ? "table $1[1]\nfor i in 1..$2: for j in 1..$3: intern($1, $6)"
                  : "table $1[1]\nfor i in 1..$2: intern($1, $4)",
              shape->sets[pairs], shape->rows.text, length.text, snippet_element(code, index, row, one).text,
              snippet_element(code, index, row, snippet_integer(code, 2)).text,
              snippet_element(code, index, row, snippet_between("j", one, length)).text);
    }
}

static void open_cases(program *code, size_t rank) {
    const model *parsed = code->model;
    size_t index = parsed->inputs.at[rank];
    do
        rank++;
    while (rank < parsed->inputs.count && !is_read(code, parsed->inputs.at[rank]));
    bool blank_begins =
        rank < parsed->inputs.count && holds_blanks(declared_as(code, parsed->inputs.at[rank]));
    const parameter *declared = declared_as(code, index);
    snippet count =
        code->given[index].given ? snippet_integer(code, code->given[index].number) : code->parameters[index];
    WRITE(code, declared->open_ended ? "while $2 {" : "for done in 0..$1 - 1 {", count.text,
          blank_begins ? "lines_go_on()" : "input_goes_on()");
    code->case_depth = code->depth;
}

void emit_read_input(program *code, size_t streamed) {
    const model *parsed = code->model;
    const expr *until = NULL;
    bool after_integer = false;
    code->case_depth = code->depth;
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        if (parsed->parameters.at[k].kind == PARAMETER_FREE && is_read(code, k)) {
            declare_integer(code, k, snippet_number("read_integer()"));
            after_integer = true;
        }
        if (code->given[k].given && code->given[k].array) {
            declare_given(code, k);
            index_array(code, k);
        }
    }
    for (size_t k = 0; k < parsed->inputs.count && context_ok(code->ctx); k++) {
        size_t index = parsed->inputs.at[k];
        const parameter *declared = declared_as(code, index);
        bool unread = is_read(code, index) && index != streamed && !code->parameters[index].text;
        if (after_integer && is_read(code, index) && holds_blanks(declared))
            WRITE(code, "line_goes_on()  # blanks after a number are no cells");
        after_integer =
            is_read(code, index) ? !parameter_is_array(declared) && !declared->open_ended : after_integer;
        if (unread && declared->is_graph)
            program_refuse(code, declared->where, "a program reads no graph file");
        else if (unread && parameter_is_array(declared))
            read_array(code, k);
        else if (unread)
            declare_integer(code, index, snippet_number("read_integer()"));
        index_array(code, index);
        if (declared->kind == PARAMETER_CASES) {
            open_cases(code, k);
            until = declared->until;
        }
        if (until && can_declare(code, until)) {
            declare_lets(code, until); /* another might fault on the case that ends the input */
            WRITE(code, "if $1: break", snippet_as(code, translate_fixed(code, until), SORT_TRUTH).text);
            until = NULL;
        }
    }
    declare_lets(code, NULL);
    if (code->reads_modulus)
        set_modulus(code);
}
