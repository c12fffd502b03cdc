/* Tags from a comment or from BAM: whatever is accepted is valid, and can be printed as SAM. */
#include "fuzz.h"
#include "io/sam/sam_tags.h"

static const char UNWANTED[] = "NMMD";

static void assert_valid(Buffer *tags) {
    Error error;
    Buffer text = {0};
    const size_t size = tags->size;
    const bool valid =
        filter_tags(tags, 0, UNWANTED, &error) && append_tags_as_text(text_in_buffer(tags), &text, &error);
    assert(valid && tags->size == size && !has_tag(text_in_buffer(tags), "NM"));
    for (size_t i = 0; i < text.size; i++) assert(text.data[i] == '\t' || !is_control(text.data[i]));
    buffer_free(&text);
}

void fuzz(uint8_t choice, Text input) {
    Outcome outcome = {0};
    Buffer tags = {0};
    const bool taken = choice & 1 ? append_comment_as_tags(input, UNWANTED, &tags, &outcome.error)
                                  : buffer_append(&tags, input.data, input.size, &outcome.error) &&
                                        filter_tags(&tags, 0, UNWANTED, &outcome.error);
    if (taken) assert_valid(&tags);
    finished(outcome, taken);
    buffer_free(&tags);
}
