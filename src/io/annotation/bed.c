#include "io/annotation/bed.h"

#include "io/annotation/columns.h"

enum {
    CONTIG,
    START,
    END,
    NAME,
    SCORE,
    STRAND,
    THICK_START,
    THICK_END,
    COLOUR,
    BLOCK_COUNT,
    BLOCK_SIZES,
    BLOCK_STARTS,
    COLUMNS,
};

bool looks_like_bed(Text line) {
    Text columns[NAME + 1];
    split_columns(line, columns, NAME + 1);
    return is_whole_number(columns[START]) && is_whole_number(columns[END]);
}

/* Takes the first number off each of the two lists. */
static bool take_block(Text *starts, Text *sizes, BaseRange whole, BaseRange *block, Error *error) {
    int32_t start = 0, size = 0;
    if (!parse_position(trimmed(take_until(starts, ',')), "a block's start", &start, error) ||
        !parse_position(trimmed(take_until(sizes, ',')), "a block's size", &size, error))
        return false;
    if (size == 0) return fail(error, STATUS_BAD_INPUT, "a block has no bases");
    if ((int64_t)whole.start + start + size > whole.end)
        return fail(error, STATUS_BAD_INPUT,
                    "a block reaches past the transcript's end; blocks' starts count from the transcript's");
    *block = (BaseRange){whole.start + start, whole.start + start + size};
    return true;
}

static bool add_blocks(AnnotationBuilder *builder, const Text *columns, BaseRange whole, int32_t transcript,
                       Error *error) {
    Text starts = columns[BLOCK_STARTS], sizes = columns[BLOCK_SIZES];
    int32_t count = 0, taken = 0;
    if (!parse_position(columns[BLOCK_COUNT], "the number of blocks", &count, error)) return false;
    if (count == 0) return fail(error, STATUS_BAD_INPUT, "the transcript has no blocks");
    for (BaseRange block; starts.size > 0 && sizes.size > 0; taken++)
        if (!take_block(&starts, &sizes, whole, &block, error) ||
            !builder_add_exon(builder, transcript, block, error))
            return false;
    return (taken == count && starts.size + sizes.size == 0) ||
           fail(error, STATUS_BAD_INPUT, "there are not %d sizes and %d starts, one for each block", count,
                count);
}

bool read_bed_line(AnnotationBuilder *builder, Text line, ShortBedLines short_lines, Error *error) {
    Text columns[COLUMNS + 1];
    BaseRange whole;
    int8_t strand = 0;
    int32_t transcript = 0;
    const int count = split_columns(line, columns, COLUMNS + 1);
    if (count < COLUMNS && short_lines == SHORT_BED_IS_BAD)
        return fail(error, STATUS_BAD_INPUT,
                    "BED needs %d columns to give a transcript's exons, but this line has %d", COLUMNS,
                    count);
    if (!parse_position(columns[START], "the start", &whole.start, error) ||
        !parse_position(columns[END], "the end", &whole.end, error) ||
        (count > STRAND && !parse_strand(columns[STRAND], &strand, error)))
        return false;
    if (whole.start >= whole.end)
        return fail(error, STATUS_BAD_INPUT, "the start, %d, is not before the end, %d", whole.start,
                    whole.end);
    if (count < COLUMNS) return builder_add_intron(builder, columns[CONTIG], whole, strand, error);
    if (columns[NAME].size == 0) return fail(error, STATUS_BAD_INPUT, "the transcript has no name");
    const TranscriptKey key = {.name = columns[NAME], .contig = columns[CONTIG], .strand = strand};
    return builder_add_transcript(builder, key, &transcript, error) &&
           add_blocks(builder, columns, whole, transcript, error);
}
