#include "support/json_walk.h"

#include <stdlib.h>
#include <string.h>

static const char *past(const char *item) {
    if (*item == '"') {
        for (item++; *item != '"'; item++)
            item += *item == '\\';
        return item + 1;
    }
    if (*item != '[' && *item != '{')
        return item + strcspn(item, ",]} \n");
    for (item++; item += strspn(item, ",: \n"), *item != ']' && *item != '}';)
        item = past(item);
    return item + 1;
}

static const char *item_from(const char *gap) {
    gap += strspn(gap, ",: \n");
    return *gap == ']' || *gap == '}' ? NULL : gap;
}

/* The keys and values of an object count as items too. */
const char *json_next(const char *item) {
    return item_from(past(item));
}

const char *json_item(const char *list, size_t index) {
    const char *item = item_from(list + 1);
    for (; item && index; index--)
        item = json_next(item);
    return item;
}

const char *json_at(const char *object, const char *key) {
    for (const char *name = json_item(object, 0); name; name = json_next(json_next(name)))
        if (json_is(name, key))
            return json_next(name);
    test_abandon("no key %s in %.200s", key, object);
}

json_chars json_read(const char *item) {
    json_chars read;
    size_t quoted = *item == '"', size = 0;
    const char *end = past(item) - quoted;
    assert_true((size_t)(end - item) < sizeof read.at);
    for (item += quoted; item < end; item++) {
        item += *item == '\\';
        read.at[size++] = *item;
    }
    read.at[size] = '\0';
    return read;
}

uint64_t json_natural(const char *item) {
    char *end;
    item += *item == '"';
    uint64_t number = strtoull(item, &end, 10);
    assert_true(end > item);
    return number;
}

bool json_is(const char *item, const char *wanted) {
    return strcmp(json_read(item).at, wanted) == 0;
}
