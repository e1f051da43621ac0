#include "emit/form/print.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static bool in_python(const form *tree) {
    return tree->variant & IN_PYTHON;
}

/* A C comment runs on into the next line after a backslash, which may also be spelled as a trigraph. */
static void add_comment(form *tree, const char *words, size_t count) {
    text_add(tree->out, in_python(tree) ? "# " : "// ");
    for (size_t k = 0; k < count; k++) {
        text_bytes(tree->out, words + k, 1);
        if (k + 1 < count ? words[k] == '?' && words[k + 1] == '?' : words[k] == '\\')
            text_add(tree->out, k + 1 < count ? " " : " .");
    }
}

/* Writes the start of a long line of C, and returns the rest. It breaks after the outermost comma or `&&`. */
static const char *wrap(form *tree, const char *line, int indent) {
    int depth = 0, best_depth = INT32_MAX, best = 0;
    char quote = 0;
    for (int k = 0; line[k] && indent + k < LINE_WIDTH; k++) {
        if (quote) {
            quote = line[k] == quote ? 0 : quote;
            k += line[k] == '\\';
            continue;
        }
        quote = line[k] == '"' || line[k] == '\'' ? line[k] : 0;
        depth += (line[k] == '(' || line[k] == '[') - (line[k] == ')' || line[k] == ']');
        if (k > 20 && line[k] == ' ' && strchr(",&|?:;", line[k - 1]) && depth <= best_depth)
            best = k, best_depth = depth;
    }
    if (best)
        text_format(tree->out, "%*s%.*s\n", indent, "", best, line);
    return line + best + (best > 0);
}

void print_line(form *tree, const char *remark, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *line = arena_new(tree->ctx, &tree->pool, size, 1);
    if (!line)
        return;
    va_start(values, format);
    (void)vsnprintf(line, size, format, values);
    va_end(values);
    const char *rest = line, *before = NULL;
    int indent = 4 * tree->depth;
    for (; !in_python(tree) && rest != before && (size_t)indent + strlen(rest) > LINE_WIDTH;) {
        before = rest;
        rest = wrap(tree, rest, indent);
        indent = 4 * tree->depth + (rest == line ? 0 : 8);
    }
    text_format(tree->out, "%*s%s%s", indent, "", rest, remark ? "  " : "");
    if (remark)
        add_comment(tree, remark, strlen(remark));
    text_add(tree->out, "\n");
}

void print_comment(form *tree, const char *words) {
    size_t room = (size_t)MAX(LINE_WIDTH - 4 * tree->depth - 3, 40);
    while (words && *words) {
        size_t count = strcspn(words, " ");
        while (words[count] && count + 1 + strcspn(words + count + 1, " ") <= room)
            count += 1 + strcspn(words + count + 1, " ");
        text_format(tree->out, "%*s", 4 * tree->depth, "");
        add_comment(tree, words, count);
        text_add(tree->out, "\n");
        words += count + (words[count] == ' ');
    }
}

static int level_of(const form *tree, const form_node *node) {
    if (node->kind == FORM_UNARY)
        return *node->word == 'n' && in_python(tree) ? LEVEL_NOT : LEVEL_UNARY;
    if (node->kind == FORM_INTEGER)
        return node->number < 0 ? LEVEL_UNARY : LEVEL_ATOM;
    return node->kind == FORM_BINARY   ? (int)node->number
           : node->kind == FORM_CHOICE ? LEVEL_CHOICE
                                       : LEVEL_ATOM;
}

/* Compilers ask for more brackets than the grammar does, and so do readers. */
static const char *operand(form *tree, speller *special, const form_node *parent, const form_node *node) {
    int level = (int)parent->number;
    bool chains = node == parent->first && form_is(node, FORM_BINARY, parent->word);
    if (level <= LEVEL_AND)
        level = form_is(node, FORM_BINARY, parent->word) ? level : LEVEL_NOT;
    else if (level == LEVEL_COMPARISON)
        level = form_is(node, FORM_UNARY, "not") ? LEVEL_ATOM : LEVEL_SHIFT;
    else if (level <= LEVEL_SHIFT)
        level = form_is(node, FORM_UNARY, "not") ? LEVEL_ATOM : chains ? level : LEVEL_UNARY;
    else
        level += node != parent->first;
    return print_expression(tree, special, node, level);
}

/* Whether C would work it out in 32 bits. */
static bool is_narrow(const form_node *node) {
    if (node->kind == FORM_CHOICE)
        return is_narrow(node->first->next) && is_narrow(node->first->next->next);
    return node->kind == FORM_INTEGER || node->kind == FORM_UNARY ||
           (node->kind == FORM_BINARY && node->number != LEVEL_SUM && *node->word != '*' &&
            strcmp(node->word, "<<") != 0 && (node->number <= LEVEL_COMPARISON || is_narrow(node->first)));
}

static const char *spell_binary(form *tree, speller *special, const form_node *node) {
    const form_node *a = node->first, *b = a->next;
    const char *sign = node->word, *left = operand(tree, special, node, a);
    if (in_python(tree))
        sign = *sign == '/' ? "//" : sign;
    else if (node->number <= LEVEL_AND)
        sign = node->number == LEVEL_OR ? "||" : "&&";
    else if (!is_narrow(node) && node->number >= LEVEL_SHIFT && is_narrow(a) &&
             (*sign == '<' || is_narrow(b)))
        left = a->kind == FORM_INTEGER
                   ? form_format(tree, "%sLL", left)
                   : form_format(tree, "(long long)%s", print_expression(tree, special, a, LEVEL_UNARY));
    return form_format(tree, "%s %s %s", left, sign, operand(tree, special, node, b));
}

static const char *spell(form *tree, speller *special, const form_node *node) {
    const form_node *a = node->first;
    const char *spelled = special(tree, node);
    if (spelled)
        return spelled;
    if (node->kind == FORM_INTEGER)
        return node->number == INT64_MIN ? "(-9223372036854775807 - 1)"
                                         : form_format(tree, "%" PRId64, node->number);
    if (node->kind == FORM_BINARY)
        return spell_binary(tree, special, node);
    if (node->kind == FORM_CALL)
        return form_format(tree, "%s(%s)", node->word, print_list(tree, special, a));
    if (node->kind == FORM_ITEMS)
        return form_format(tree, in_python(tree) ? "[%s]" : "{%s}", print_list(tree, special, a));
    if (node->kind == FORM_FIELD)
        return form_format(tree, "%s.%s", print_expression(tree, special, a, LEVEL_ATOM), node->word);
    if (node->kind == FORM_UNARY)
        return form_format(tree, "%s%s", *node->word != 'n' ? node->word : (in_python(tree) ? "not " : "!"),
                           print_expression(tree, special, a, LEVEL_ATOM));
    if (node->kind == FORM_CHOICE) {
        const char *test = print_expression(tree, special, a, LEVEL_OR);
        const char *yes = print_expression(tree, special, a->next, LEVEL_OR);
        const char *no = print_expression(tree, special, a->next->next, LEVEL_CHOICE);
        return in_python(tree) ? form_format(tree, "%s if %s else %s", yes, test, no)
                               : form_format(tree, "%s ? %s : %s", test, yes, no);
    }
    spelled = node->word;
    EACH_CHILD (subscript, node)
        spelled = form_format(tree, "%s[%s]", spelled, print_expression(tree, special, subscript, 0));
    return spelled;
}

const char *print_expression(form *tree, speller *special, const form_node *node, int level) {
    const char *spelled = spell(tree, special, node);
    return level_of(tree, node) < level ? form_format(tree, "(%s)", spelled) : spelled;
}

const char *print_list(form *tree, speller *special, const form_node *node) {
    const char *list = "";
    for (; node; node = node->next)
        list = form_format(tree, "%s%s%s", list, print_expression(tree, special, node, 0),
                           node->next ? ", " : "");
    return list;
}

void print_items(form *tree, speller *special, const char *start, const form_node *items, const char *end) {
    size_t width = strlen(start);
    EACH_CHILD (item, items)
        width += item->remark ? LINE_WIDTH : strlen(print_expression(tree, special, item, 0)) + 2;
    if (width <= LINE_WIDTH) {
        print_line(tree, NULL, "%s%s%s", start, print_list(tree, special, items->first), end);
        return;
    }
    print_line(tree, NULL, "%s", start);
    const char *line = "   ";
    EACH_CHILD (item, items) {
        line = form_format(tree, "%s %s,", line, print_expression(tree, special, item, 0));
        if (item->remark || !item->next ||
            strlen(line) + strlen(print_expression(tree, special, item->next, 0)) + 2 > LINE_WIDTH) {
            print_line(tree, item->remark, "%s", line);
            line = "   ";
        }
    }
    print_line(tree, NULL, "%s", end);
}
