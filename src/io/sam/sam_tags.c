#include "io/sam/sam_tags.h"

#include <ctype.h>
#include <errno.h>
#include <htslib/sam.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TEXT_HEAD = 5,             /* as in "NM:i:" */
    ARRAY_HEAD = TAG_HEAD + 5, /* with the elements' type and count */
    LONGEST_NUMBER = 63,       /* characters; the largest float has 39 digits */
};

typedef struct {
    char letter;
    size_t size;
    double least, most;
} NumberType;

static const NumberType *number_type(char letter) {
    static const NumberType TYPES[] = {{'c', 1, INT8_MIN, INT8_MAX},
                                       {'C', 1, 0, UINT8_MAX},
                                       {'s', 2, INT16_MIN, INT16_MAX},
                                       {'S', 2, 0, UINT16_MAX},
                                       {'i', 4, INT32_MIN, INT32_MAX},
                                       {'I', 4, 0, UINT32_MAX},
                                       {'f', 4, -0x1.fffffep127, 0x1.fffffep127}};
    for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++)
        if (TYPES[i].letter == letter) return &TYPES[i];
    return NULL;
}

static bool is_tag_name(const char name[2]) {
    return isalpha((unsigned char)name[0]) && isalnum((unsigned char)name[1]);
}

static bool is_listed(const char *names, const char name[2]) {
    for (; *names; names += 2)
        if (names[0] == name[0] && names[1] == name[1]) return true;
    return false;
}

static bool is_value_of(char type, Text value) {
    bool valid = type == 'A' ? value.size == 1 && isgraph((unsigned char)value.data[0])
                             : type == 'Z' || value.size % 2 == 0;
    for (size_t i = 0; i < value.size; i++)
        valid &= type == 'H' ? isxdigit((unsigned char)value.data[i]) != 0 : !is_control(value.data[i]);
    return valid;
}

/* Returns the first tag's size, which exceeds `tags.size` if its type is unknown or it is truncated. */
static size_t tag_size(Text tags) {
    if (tags.size <= TAG_HEAD) return SIZE_MAX;
    const char type = tags.data[2];
    if (type == 'A' || type == 'd') return TAG_HEAD + (type == 'd' ? sizeof(double) : 1);
    if (type == 'Z' || type == 'H') return TAG_HEAD + strnlen(tags.data + TAG_HEAD, tags.size - TAG_HEAD) + 1;
    const NumberType *number = number_type(tags.data[type == 'B' ? TAG_HEAD : 2]);
    if (!number || (type == 'B' && tags.size < ARRAY_HEAD)) return SIZE_MAX;
    return type == 'B' ? ARRAY_HEAD + number->size * le_to_u32((const uint8_t *)tags.data + TAG_HEAD + 1)
                       : TAG_HEAD + number->size;
}

Text take_tag(Text *tags) {
    const Text tag = {tags->data, tag_size(*tags)};
    *tags = text_after(*tags, tag.size);
    return tag;
}

/* Returns the named tag and all after it, or empty text if there is no such tag. */
static Text find_tag(Text tags, const char name[2]) {
    while (tags.size > 0 && memcmp(tags.data, name, 2) != 0) tags = text_after(tags, tag_size(tags));
    return tags;
}

bool has_tag(Text tags, const char name[2]) { return find_tag(tags, name).size > 0; }

Text text_of_tag(Text tags, const char name[2]) {
    const Text tag = find_tag(tags, name);
    return text_of(tag.size > 0 && tag.data[2] == 'Z' ? tag.data + TAG_HEAD : "");
}

bool filter_tags(Buffer *tags, size_t start, const char *unwanted, Error *error) {
    Text rest = {tags->data + start, tags->size - start};
    for (tags->size = start; rest.size > 0;) {
        const size_t size = tag_size(rest);
        if (size > rest.size || !is_tag_name(rest.data))
            return fail(error, STATUS_BAD_INPUT, "its tags are corrupt");
        const char type = rest.data[2];
        if (strchr("AZH", type) &&
            !is_value_of(type, (Text){rest.data + TAG_HEAD, size - TAG_HEAD - (type != 'A')}))
            return fail(error, STATUS_BAD_INPUT, "its %.2s tag has a character that SAM does not allow there",
                        rest.data);
        if (!is_listed(unwanted, rest.data)) {
            memmove(tags->data + tags->size, rest.data, size);
            tags->size += size;
        }
        rest = text_after(rest, size);
    }
    return true;
}

static bool parse_decimal(Text text, bool whole, double *value) {
    char digits[LONGEST_NUMBER + 1], *end = NULL;
    if (text.size == 0 || text.size > LONGEST_NUMBER) return false;
    *(char *)mempcpy(digits, text.data, text.size) = '\0';
    if (strspn(digits, whole ? "+-0123456789" : "+-0123456789.eE") < text.size) return false;
    *value = whole ? (double)strtoll(digits, &end, 10) : strtod(digits, &end);
    return !*end;
}

/* Each put_parsed_ function below converts text to BAM. It returns the end of what it wrote, or NULL if the
 * text is not valid for its type. */

static char *put_parsed_number(char *to, Text text, const NumberType *type) {
    double value = 0;
    if (!parse_decimal(text, type->letter != 'f', &value) || value < type->least || value > type->most)
        return NULL;
    if (type->letter == 'f') float_to_le((float)value, (uint8_t *)to);
    else u32_to_le((uint32_t)(int64_t)value, (uint8_t *)to);
    return to + type->size;
}

static char *put_parsed_array(char *to, Text text) {
    const NumberType *type = text.size > 0 ? number_type(text.data[0]) : NULL;
    if (!type || (text.size > 1 && (text.data[1] != ',' || text.data[text.size - 1] == ','))) return NULL;
    char *item = to + ARRAY_HEAD - TAG_HEAD;
    uint32_t count = 0;
    *to = type->letter;
    for (take_until(&text, ','); text.size > 0; count++, item += type->size)
        if (!put_parsed_number(item, take_until(&text, ','), type)) return NULL;
    u32_to_le(count, (uint8_t *)to + 1);
    return item;
}

static bool starts_as_tag(Text text) {
    return text.size >= TEXT_HEAD && is_tag_name(text.data) && text.data[2] == ':' && text.data[3] &&
           strchr("AifZHB", text.data[3]) && text.data[4] == ':';
}

/* Takes a comment's first field, which ends at a tab, or at a space before a tag: many tools join a comment's
 * parts with spaces. */
static Text take_field(Text *comment) {
    size_t size = 0;
    while (size < comment->size && comment->data[size] != '\t' &&
           !(comment->data[size] == ' ' && starts_as_tag(text_after(*comment, size + 1))))
        size++;
    const Text field = {comment->data, size};
    *comment = text_after(*comment, size + (size < comment->size));
    return field;
}

static char *put_parsed_tag(char *to, Text field) {
    if (!starts_as_tag(field)) return NULL;
    const char type = field.data[3];
    const Text value = text_after(field, TEXT_HEAD);
    double number = 0;
    if (type == 'i')
        return parse_decimal(value, true, &number) && number >= INT32_MIN && number <= UINT32_MAX
                   ? put_number_tag(to, field.data, (int64_t)number)
                   : NULL;
    to = put_tag_head(to, field.data, type);
    if (type == 'f') return put_parsed_number(to, value, number_type(type));
    if (type == 'B') return put_parsed_array(to, value);
    if (!is_value_of(type, value)) return NULL;
    to = mempcpy(to, value.data, value.size);
    *to = '\0';
    return to + (type != 'A');
}

/* A field grows at most fourfold, as a control character does when it becomes \xNN. Text that is not a tag is
 * gathered beyond the room for the tags, and then moved up behind them. */
bool append_comment_as_tags(Text comment, const char *unwanted, Buffer *tags, Error *error) {
    const size_t room = 4 * comment.size + ARRAY_HEAD;
    if (!buffer_reserve(tags, 2 * room, error)) return false;
    char *const first = tags->data + tags->size, *const first_other = first + room;
    char *to = first, *other = first_other;
    for (comment = trimmed(comment); comment.size > 0;) {
        Text field = take_field(&comment);
        const bool is_other = starts_with(field, "CO:");
        char *end = is_other ? NULL : put_parsed_tag(to, field);
        if (end && is_listed(unwanted, field.data)) continue;
        if (end && !has_tag((Text){first, (size_t)(to - first)}, field.data)) {
            to = end;
            continue;
        }
        if (starts_with(field, "CO:Z:")) field = text_after(field, TEXT_HEAD);
        if (other > first_other && field.size > 0) *other++ = ' ';
        for (const char *c = field.data; c < field.data + field.size; c++)
            if (is_control(*c)) other += sprintf(other, "\\x%02x", *c);
            else *other++ = *c;
    }
    if (other > first_other) {
        *other++ = '\0';
        to = put_tag_head(to, "CO", 'Z');
        to = (char *)memmove(to, first_other, (size_t)(other - first_other)) + (other - first_other);
    }
    tags->size = (size_t)(to - tags->data);
    return true;
}

/* If the first tag is an unsigned number or a string, as nearly all are, takes it off and writes it as text.
 * Otherwise returns NULL, and leaves the tag for htslib to format. */
static char *put_usual_tag(char *to, Text *tags) {
    const uint8_t *value = (const uint8_t *)tags->data + TAG_HEAD;
    const char type = tags->data[2];
    if (type != 'C' && type != 'S' && type != 'I' && type != 'Z') return NULL;
    const size_t size = type == 'C' ? 1 : type == 'S' ? 2 : type == 'I' ? 4 : strlen((const char *)value) + 1;
    to = mempcpy(mempcpy(mempcpy(to, "\t", 1), tags->data, 2), type == 'Z' ? ":Z:" : ":i:", 3);
    *tags = text_after(*tags, TAG_HEAD + size);
    if (type == 'Z') return mempcpy(to, value, size - 1);
    return put_number(to, type == 'C' ? *value : type == 'S' ? le_to_u16(value) : le_to_u32(value));
}

static bool append_other_tag(Text *tags, Buffer *out, Error *error) {
    kstring_t line = {out->size, out->capacity, out->data};
    const uint8_t *tag = (const uint8_t *)tags->data;
    errno = 0; /* htslib does not report every failed allocation */
    const bool appended =
        kputc_('\t', &line) >= 0 && sam_format_aux1(tag, tag[2], tag + TAG_HEAD, tag + tags->size, &line);
    *out = (Buffer){line.s, line.l, line.m};
    *tags = text_after(*tags, tag_size(*tags));
    return (appended && errno != ENOMEM) || fail_out_of_memory(error);
}

bool append_tags_as_text(Text tags, Buffer *out, Error *error) {
    enum { MOST_GROWTH = 16 }; /* the longest number tag as text: a tab, "XX:i:" and ten digits */
    while (tags.size > 0) {
        if (!buffer_reserve(out, tags.size + MOST_GROWTH, error)) return false;
        const char *end = put_usual_tag(out->data + out->size, &tags);
        if (end) out->size = (size_t)(end - out->data);
        else if (!append_other_tag(&tags, out, error)) return false;
    }
    return true;
}
