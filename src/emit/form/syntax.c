#include "emit/form/syntax.h"

#include <stdarg.h>
#include <stdio.h>

static void *allocate(form *tree, size_t size) {
    void *block = arena_new(tree->ctx, &tree->pool, 1, size);
    if (!block)
        longjmp(tree->failed, 1);
    return block;
}

bool form_listed(const char *list, const char *word, size_t length) {
    for (size_t count; *list; list += count + (list[count] == ' ')) {
        count = strcspn(list, " ");
        if (count == length && memcmp(list, word, length) == 0)
            return true;
    }
    return false;
}

const char *form_format(form *tree, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *made = allocate(tree, size);
    va_start(values, format);
    (void)vsnprintf(made, size, format, values);
    va_end(values);
    return made;
}

form_node *form_new(form *tree, form_kind kind, const char *word) {
    form_node *made = allocate(tree, sizeof *made);
    *made = (form_node){kind, word, .type = ""};
    return made;
}

form_node *form_integer(form *tree, int64_t number) {
    form_node *made = form_new(tree, FORM_INTEGER, "");
    made->number = number;
    return made;
}

form_node *form_copy(form *tree, const form_node *node) {
    form_node *made = allocate(tree, sizeof *made), **end = &made->first;
    *made = *node;
    made->next = NULL;
    EACH_CHILD (child, node) {
        *end = form_copy(tree, child);
        end = &(*end)->next;
    }
    return made;
}

form_node *form_append(form_node *parent, form_node *child) {
    form_node **end = &parent->first;
    while (*end)
        end = &(*end)->next;
    *end = child;
    return parent;
}

void form_replace(form_node *node, const form_node *with) {
    form_node *next = node->next;
    *node = *with;
    node->next = next;
}

form_node *form_find(const form_node *parent, const char *word) {
    EACH_CHILD (child, parent)
        if (strcmp(child->word, word) == 0)
            return child;
    return NULL;
}

bool form_acts(const form_node *node) {
    if (node->kind == FORM_CALL && !form_listed("len min max one_if int wide count_bits __builtin_popcountll",
                                                node->word, strlen(node->word)))
        return true;
    EACH_CHILD (child, node)
        if (form_acts(child))
            return true;
    return false;
}

static bool same(const form_node *a, const form_node *b) {
    if (!form_is(a, b->kind, b->word) || a->number != b->number)
        return false;
    for (a = a->first, b = b->first; a && b; a = a->next, b = b->next)
        if (!same(a, b))
            return false;
    return !a && !b;
}

static bool holds(const char *sign, int order) {
    return order ? *sign == '!' || *sign == (order < 0 ? '<' : '>') : sign[1] == '=' && *sign != '!';
}

static bool work_out(const form_node *node, int64_t a, int64_t b, int64_t *result) {
    char sign = *node->word;
    if (node->number == LEVEL_COMPARISON)
        *result = holds(node->word, (a > b) - (a < b));
    else if (sign == '+' || sign == '-')
        return !(sign == '+' ? __builtin_add_overflow(a, b, result) : __builtin_sub_overflow(a, b, result));
    else if (sign == '*')
        return !__builtin_mul_overflow(a, b, result);
    else if ((sign == '/' || sign == '%') && a >= 0 && b > 0)
        *result = sign == '/' ? a / b : a % b;
    else
        return false;
    return true;
}

static void become(form_node *node, int64_t number) {
    form_replace(node, &(form_node){FORM_INTEGER, "", "", .number = number});
}

/* (a + 1) - 3 becomes a - 2. */
static void fold_shift(form_node *node, form_node *a, form_node *b) {
    enum { SMALL = 1 << 30 };
    int64_t by = b->number;
    if (by < -SMALL || by > SMALL)
        return;
    by = *node->word == '-' ? -by : by;
    form_node *inner = a->kind == FORM_BINARY && a->number == LEVEL_SUM ? a->first->next : NULL;
    if (inner && inner->kind == FORM_INTEGER && inner->number >= -SMALL && inner->number <= SMALL) {
        by += *a->word == '-' ? -inner->number : inner->number;
        form_replace(a, a->first);
    }
    node->word = by < 0 ? "-" : "+";
    b->number = by < 0 ? -by : by;
    if (!by)
        form_replace(node, a);
}

static void fold_binary(form_node *node) {
    form_node *a = node->first, *b = a->next;
    bool left = a->kind == FORM_INTEGER, right = b->kind == FORM_INTEGER;
    char sign = *node->word;
    int64_t result;
    if (node->number == LEVEL_OR || node->number == LEVEL_AND) {
        bool settles = node->number == LEVEL_OR;
        if (left)
            form_replace(node, (a->number != 0) == settles ? a : b);
        else if (right && ((b->number != 0) != settles || !form_acts(a)))
            form_replace(node, (b->number != 0) == settles ? b : a);
    } else if (left && right && work_out(node, a->number, b->number, &result)) {
        become(node, result);
    } else if ((node->number == LEVEL_COMPARISON || sign == '-') && same(a, b) && !form_acts(a)) {
        become(node, sign != '-' && holds(node->word, 0));
    } else if (node->number == LEVEL_SUM && right) {
        fold_shift(node, a, b);
    } else if ((sign == '+' || sign == '*') && form_is_integer(a, sign == '*')) {
        form_replace(node, b);
    } else if ((sign == '*' || sign == '/') && form_is_integer(b, 1)) {
        form_replace(node, a);
    } else if (!form_acts(node) && (sign == '*' ? form_is_integer(a, 0) || form_is_integer(b, 0)
                                                : sign == '%' && form_is_integer(b, 1))) {
        become(node, 0);
    }
}

static void fold_not(form_node *node, form_node *a) {
    static const char *const opposites[] = {"==", "!=", "<", ">=", ">", "<="};
    if (form_is(a, FORM_UNARY, "not")) {
        form_replace(node, a->first);
        return;
    }
    for (size_t k = 0; k < COUNT_OF(opposites); k++)
        if (form_is(a, FORM_BINARY, opposites[k])) {
            a->word = opposites[k ^ 1];
            form_replace(node, a);
            return;
        }
}

void form_fold(form *tree, form_node *node) {
    form_node *a = node->first;
    bool known = a && a->kind == FORM_INTEGER;
    if (!a)
        return;
    if (node->kind == FORM_BINARY) {
        fold_binary(node);
    } else if (node->kind == FORM_UNARY && known && a->number != INT64_MIN) {
        become(node, *node->word == '-' ? -a->number : *node->word == '~' ? ~a->number : !a->number);
    } else if (form_is(node, FORM_UNARY, "not")) {
        fold_not(node, a);
    } else if ((node->kind == FORM_CHOICE || node->kind == FORM_IF) && known) {
        const form_node *taken = a->number ? a->next : a->next->next;
        form_replace(node, taken ? taken : form_new(tree, FORM_BLOCK, ""));
    } else if (known && form_is(node, FORM_CALL, "one_if")) {
        become(node, a->number != 0);
    } else if (known && (form_is(node, FORM_CALL, "min") || form_is(node, FORM_CALL, "max")) &&
               a->next->kind == FORM_INTEGER) {
        form_replace(node, (a->number < a->next->number) == (node->word[1] == 'i') ? a : a->next);
    }
}

form_node *form_binary(form *tree, const char *sign, int level, const form_node *a, const form_node *b) {
    form_node *made = form_new(tree, FORM_BINARY, sign);
    made->number = level;
    form_fold(tree, form_append(form_append(made, form_copy(tree, a)), form_copy(tree, b)));
    return made;
}
