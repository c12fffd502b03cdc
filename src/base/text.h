/* A string of bytes that belongs to something else. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/sizes.h"
#include "kernels/core/bytes.h"

/* Not terminated. */
typedef struct {
    const char *data;
    size_t size;
} Text;

static inline Text text_of(const char *string) { return (Text){string, strlen(string)}; }
static inline Text text_after(Text text, size_t size) { return (Text){text.data + size, text.size - size}; }
static inline bool same_text(Text a, Text b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Takes off all up to a separator, and the separator, if there is one. */
static inline Text take_until(Text *text, char separator) {
    const char *found = text->size > 0 ? memchr(text->data, separator, text->size) : NULL;
    const Text taken = {text->data, found ? (size_t)(found - text->data) : text->size};
    if (text->size > 0) *text = text_after(*text, taken.size + (found != NULL));
    return taken;
}

/* For "%.*s". Long text is cut, to keep a message to a line. */
static inline int printed_size(Text text) { return text.size < 260 ? (int)text.size : 260; }

static inline bool starts_with(Text text, const char *start) {
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

static inline bool is_control(char c) { return ((unsigned char)c < ' ') | (c == 0x7f); }
static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }

/* Returns the text without blanks at either end. */
static inline Text trimmed(Text text) {
    while (text.size > 0 && is_blank(text.data[text.size - 1])) text.size--;
    while (text.size > 0 && is_blank(text.data[0])) text = (Text){text.data + 1, text.size - 1};
    return text;
}

static inline size_t count_newlines(Text text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) count += text.data[i] == '\n';
    return count;
}

static inline ByteView view_of(Text text) { return (ByteView){(uint8_t *)text.data, text.size}; }
static inline uint64_t hash_text(Text text) { return hash_bytes(view_of(text)); }

/* Writes a number in decimal, and returns the end of its digits, which are at most 20. */
static inline char *put_number(char *to, uint64_t number) {
    char *end = to + 1;
    for (uint64_t power = 10; number >= power && end < to + 20; power *= 10) end++;
    for (char *digit = end; digit > to; number /= 10) *--digit = (char)('0' + number % 10);
    return end;
}

#endif
