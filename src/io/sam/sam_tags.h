/* A record's optional fields. They are kept as BAM has them, one after another. */
#ifndef IO_SAM_SAM_TAGS_H
#define IO_SAM_SAM_TAGS_H

#include "base/buffer.h"
#include "base/text.h"

enum { TAG_HEAD = 3, LONGEST_NUMBER_TAG = TAG_HEAD + 4 };

/* These two write into room that has been reserved, and return its end. */

static inline char *put_tag_head(char *to, const char name[2], char type) {
    return mempcpy(to, (char[]){name[0], name[1], type}, TAG_HEAD);
}

/* In the smallest type that holds it. Takes INT32_MIN to UINT32_MAX, and room for the longest. */
static inline char *put_number_tag(char *to, const char name[2], int64_t value) {
    const int size = value < 0 || value > UINT16_MAX ? 4 : value > UINT8_MAX ? 2 : 1;
    to = put_tag_head(to, name, (char)(value < 0 ? 'i' : " CS I"[size]));
    for (int i = 0; i < 4; i++) to[i] = (char)((uint64_t)value >> 8 * i);
    return to + size;
}

bool has_tag(Text tags, const char name[2]);

/* Empty if there is none, or it is not text. */
Text text_of_tag(Text tags, const char name[2]);

/* In these, `unwanted` is a run of two-letter names, whose tags are left out. */

/* Takes the fields of a read's comment that are valid tags. Its other text goes in CO. */
MUST_CHECK bool append_comment_as_tags(Text comment, const char *unwanted, Buffer *tags, Error *error);

/* Checks tags from a BAM file, which lie at the end of `tags` from `start` on. */
MUST_CHECK bool sift_tags(Buffer *tags, size_t start, const char *unwanted, Error *error);

/* Each after a tab. */
MUST_CHECK bool append_tags_as_text(Text tags, Buffer *out, Error *error);

#endif
