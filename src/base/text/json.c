#include "base/text/json.h"

#include "base/unicode.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static const struct {
    const char *before_first, *between, *after_last, *empty;
} spacing[] = {
    [JSON_OBJECT] = {"{", ", ", "}", "{}"},
    [JSON_ARRAY] = {"[", ", ", "]", "[]"},
    [JSON_PAGE_OBJECT] = {"{\n  ", ",\n  ", "\n}\n", "{}\n"},
    [JSON_PAGE_ARRAY] = {"[\n", ",\n", "\n]\n", "[]\n"},
    [JSON_TABLE] = {"[\n    ", ",\n    ", "]", "[]"},
    [JSON_LINE_OBJECT] = {"{", ", ", "}\n", "{}\n"},
    [JSON_STREAM] = {"[", ",", "]\n", "[]\n"},
};

static void add_quoted(text *out, const char *bytes, size_t count) {
    text_add(out, "\"");
    for (size_t at = 0, size; at < count; at += size) {
        uint32_t code;
        size = utf8_decode(bytes + at, count - at, &code);
        if (code == '"' || code == '\\')
            text_format(out, "\\%c", (char)code);
        else if (code == UNICODE_INVALID || unicode_is_control(code))
            text_format(out, "\\u%04x", code == UNICODE_INVALID ? 0xFFFD : code);
        else
            text_bytes(out, bytes + at, size);
    }
    text_add(out, "\"");
}

text *json_value(json_writer *json, const char *key) {
    if (json->depth) {
        json_container kind = json->open[json->depth - 1].kind;
        bool *has_items = &json->open[json->depth - 1].has_items;
        assert((key != NULL) == (spacing[kind].empty[0] == '{'));
        text_add(json->out, *has_items ? spacing[kind].between : spacing[kind].before_first);
        *has_items = true;
    }
    if (key) {
        add_quoted(json->out, key, strlen(key));
        text_add(json->out, ": ");
    }
    return json->out;
}

void json_open(json_writer *json, const char *key, json_container kind) {
    assert(json->depth < JSON_DEEPEST);
    json_value(json, key);
    json->open[json->depth].kind = kind;
    json->open[json->depth++].has_items = false;
}

void json_close(json_writer *json) {
    assert(json->depth > 0);
    json_container kind = json->open[--json->depth].kind;
    text_add(json->out, json->open[json->depth].has_items ? spacing[kind].after_last : spacing[kind].empty);
}

void json_bytes(json_writer *json, const char *key, const char *bytes, size_t count) {
    add_quoted(json_value(json, key), bytes, count);
}

void json_string(json_writer *json, const char *key, const char *string) {
    if (string)
        json_bytes(json, key, string, strlen(string));
    else
        text_add(json_value(json, key), "null");
}

void json_digits(json_writer *json, const char *key, const mpz_t number) {
    text_add(json_value(json, key), "\"");
    text_integer(json->out, number);
    text_add(json->out, "\"");
}

void json_word_digits(json_writer *json, const char *key, int64_t number) {
    text_format(json_value(json, key), "\"%" PRId64 "\"", number);
}

void json_integer(json_writer *json, const char *key, int64_t number) {
    text_format(json_value(json, key), "%" PRId64, number);
}

void json_bool(json_writer *json, const char *key, bool truth) {
    text_add(json_value(json, key), truth ? "true" : "false");
}
