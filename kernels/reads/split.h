/* Finds where the records in a chunk of a file start.
 *
 * Only the record before says where one starts, so the text is cut into segments, and a team for each
 * guesses:
 *
 *     unify_newlines    makes every CR a newline
 *     guess_segments    follows the records from the first place in a segment from which they are sound
 *     join_segments     checks that each segment starts where the last one ended, and follows it again if not
 *     list_records      follows each segment once more, and lists its records
 *     link_mates        marks the records of an interleaved file that may pair with the next
 *
 * A wrong guess costs only time. Text of a single segment needs neither guess nor join. */
#ifndef KERNELS_READS_SPLIT_H
#define KERNELS_READS_SPLIT_H

#include "kernels/reads/names.h"
#include "kernels/reads/record_list.h"

typedef struct {
    uint32_t start;
    uint32_t bases : 31; /* with any white space among them */
    uint32_t starts_pair : 1;
} RecordStart;
DEFINE_SPAN(RecordStart, RecordStart);

/* Some consecutive records. */
typedef struct {
    uint32_t start, end; /* the end is where the next record starts, or the text's */
    uint32_t records_before, records;
    SplitResult next; /* what splitting the next record gave, or SPLIT_FOUND if that was not tried */
    uint8_t next_byte;
} Walk;
DEFINE_SPAN(Walk, Walk);

/* For a segment in which no record starts. */
#define NO_START UINT32_MAX

typedef enum {
    MATES_NOT_SOUGHT,
    MATES_BY_NAME,
    MATES_BY_CLEAR_NAME, /* names that end in .1 and .2, or _1 and _2, are not mates' */
} MateRule;

typedef struct {
    ByteSpan text;
    ReadsSyntax syntax;
    MateRule mate_rule;
    uint32_t segment_size;
    WalkSpan segments;      /* all zero at first; one more after them gets the last walk */
    RecordStartSpan starts; /* splitting stops early if they are too few */
} SplitArgs;

KERNEL_FUNCTION uint32_t segment_count(const SplitArgs *args) { return (uint32_t)args->segments.length - 1; }

KERNEL_FUNCTION Extent segment_extent(const SplitArgs *args, uint32_t segment) {
    const uint32_t start = segment * args->segment_size;
    return (Extent){start, (uint32_t)min64((int64_t)start + args->segment_size, (int64_t)args->text.length)};
}

KERNEL_FUNCTION void unify_newlines(Team team, const SplitArgs *args, uint32_t segment) {
    const ByteView text = bytes_in(VIEW_ALL(Byte, args->text), segment_extent(args, segment));
    const uint32_t first = find_byte(team, text, 0, '\r');
    FOR_LANES (team, i, (int32_t)first, (int32_t)text.length)
        AT(text, i) = AT(text, i) == '\r' ? '\n' : AT(text, i);
}

KERNEL_FUNCTION uint32_t bases_of(const RecordFields *fields, ReadsFormat format) {
    return format == READS_BAM ? extent_size(fields->qualities)
                               : extent_size(fields->bases) + extent_size(fields->query);
}

/* Follows the records that start from `start` on and before `end`. Lists them if it is given room, and stops
 * when that is full. */
KERNEL_FUNCTION Walk walk_records(Team team, const SplitArgs *args, uint32_t start, uint32_t end,
                                  const RecordStartView *room) {
    const ByteView text = VIEW_ALL(Byte, args->text);
    const ReadsFormat format = args->syntax.format;
    Walk walk = {start, start, 0, 0, SPLIT_FOUND, 0};
    for (RecordFields fields;; walk.end = fields.end) {
        if (format != READS_BAM) walk.end = skip_white(team, text, walk.end);
        if (walk.end >= end || (room && walk.records == room->length)) return walk;
        walk.next = split_record(team, text, args->syntax, walk.end, &fields);
        walk.next_byte = AT(text, walk.end);
        if (walk.next != SPLIT_FOUND) return walk;
        if (fields.flags & (FLAG_SECONDARY | FLAG_SUPPLEMENTARY)) continue;
        if (room && team_leads(team))
            AT(*room, walk.records) = (RecordStart){walk.end, bases_of(&fields, format) & INT32_MAX, 0};
        walk.records++;
    }
}

/* Returns the first position in a range at which a record may start, or the range's end. */
KERNEL_FUNCTION uint32_t find_likely_start(Team team, const SplitArgs *args, Extent range) {
    const ByteView text = VIEW_ALL(Byte, args->text);
    const ReadsFormat format = args->syntax.format;
    for (uint32_t at = range.start; at < range.end; at += (uint32_t)team_size(team)) {
        const uint32_t i = at + (uint32_t)team_lane(team);
        LaneSet likely =
            team_ballot(team, i < range.end &&
                                  (format == READS_BAM ? looks_like_bam_record(text, i, args->syntax.contigs)
                                                       : AT(text, i) == (format == READS_FASTQ ? '@' : '>') &&
                                                             AT(text, i - 1) == '\n'));
        const int lane = take_first_lane(team, &likely);
        if (lane >= 0) return at + (uint32_t)lane;
    }
    return range.end;
}

/* Four-line FASTQ needs two guesses at most, as a quality line can start like a header. */
KERNEL_FUNCTION void guess_segments(Team team, const SplitArgs *args, uint32_t segment) {
    enum { MOST_GUESSES = 8 };
    Extent left = segment_extent(args, segment);
    Walk walk = {NO_START, 0, 0, 0, SPLIT_FOUND, 0};
    for (int guess = 0; guess < MOST_GUESSES; guess++, left.start++) {
        if (segment > 0) left.start = find_likely_start(team, args, left);
        if (left.start == left.end) break;
        walk = walk_records(team, args, left.start, left.end, NULL);
        if (segment == 0 || !is_fault(walk.next)) break;
    }
    if (team_leads(team)) AT(args->segments, segment) = walk;
}

/* Whether splitting stops with this walk. */
KERNEL_FUNCTION bool is_last_walk(const SplitArgs *args, const Walk *walk) {
    return walk->next != SPLIT_FOUND || walk->end == args->text.length ||
           walk->records_before + walk->records >= args->starts.length;
}

/* How far joining has come. */
typedef struct {
    uint32_t segment, at, records;
} Joined;

/* Each lane takes one of the next segments. Joins them up to the first that does not simply follow on. */
KERNEL_FUNCTION Joined join_right_guesses(Team team, const SplitArgs *args, Joined joined) {
    const uint32_t segment =
                       (uint32_t)min64(joined.segment + (uint32_t)team_lane(team), segment_count(args) - 1),
                   at = team_leads(team) ? joined.at : AT(args->segments, max32((int32_t)segment - 1, 0)).end;
    Walk walk = AT(args->segments, segment);
    const uint32_t records = joined.records + (uint32_t)team_prefix_sum(team, (int32_t)walk.records);
    walk.records_before = records - walk.records;
    const bool follows = segment + 1 < segment_count(args) && walk.start == at &&
                         at < segment_extent(args, segment).end && !is_last_walk(args, &walk);
    const int32_t count = team_min(team, follows ? team_size(team) : team_lane(team));
    if (count == 0) return joined;
    if (team_lane(team) < count) AT(args->segments, segment).records_before = walk.records_before;
    return (Joined){joined.segment + (uint32_t)count, (uint32_t)team_broadcast(team, walk.end, count - 1),
                    (uint32_t)team_broadcast(team, records, count - 1)};
}

KERNEL_FUNCTION Joined join_segment(Team team, const SplitArgs *args, Joined joined) {
    const uint32_t end = segment_extent(args, joined.segment).end;
    Walk walk = AT(args->segments, joined.segment);
    if (joined.at < end) {
        if (walk.start != joined.at) walk = walk_records(team, args, joined.at, end, NULL);
        walk.records_before = joined.records;
        joined.records += walk.records;
        joined.at = is_last_walk(args, &walk) ? NO_START : walk.end;
    } else {
        walk.start = NO_START;
    }
    team_sync(team);
    if (team_leads(team)) AT(args->segments, joined.segment) = walk;
    joined.segment++;
    return joined;
}

KERNEL_FUNCTION void join_segments(Team team, const SplitArgs *args, uint32_t item) {
    (void)item;
    for (Joined joined = {0, 0, 0}; joined.segment < segment_count(args);)
        joined = join_segment(team, args, join_right_guesses(team, args, joined));
}

KERNEL_FUNCTION void list_records(Team team, const SplitArgs *args, uint32_t segment) {
    const Walk joined = AT(args->segments, segment);
    if (joined.start == NO_START) return;
    const RecordStartView room =
        VIEW(RecordStart, args->starts, joined.records_before, args->starts.length - joined.records_before);
    Walk walk = walk_records(team, args, joined.start, segment_extent(args, segment).end, &room);
    walk.records_before = joined.records_before;
    if (team_leads(team) && is_last_walk(args, &walk)) AT(args->segments, segment_count(args)) = walk;
}

KERNEL_FUNCTION ByteView listed_name(const SplitArgs *args, uint32_t record) {
    const ByteView text = VIEW_ALL(Byte, args->text);
    return bytes_in(text, name_of_record(text, args->syntax.format, AT(args->starts, record).start));
}

KERNEL_FUNCTION int32_t listed_mate_flags(const SplitArgs *args, uint32_t record) {
    return mate_flags_of_record(VIEW_ALL(Byte, args->text), args->syntax.format,
                                AT(args->starts, record).start);
}

/* Here `starts` has just the records that were found, and each but the last is an item. */
KERNEL_FUNCTION void link_mates(Team team, const SplitArgs *args, uint32_t record) {
    (void)team;
    const ByteView first = listed_name(args, record), second = listed_name(args, record + 1);
    if (mates_name_size(first, second) == 0) return;
    if (args->syntax.format == READS_BAM &&
        listed_mate_flags(args, record) + listed_mate_flags(args, record + 1) != MATE_FLAGS)
        return;
    if (may_number_fragments(first, second) &&
        (args->mate_rule == MATES_BY_CLEAR_NAME ||
         (record + 2 < args->starts.length && numbering_goes_on(first, listed_name(args, record + 2)))))
        return;
    AT(args->starts, record).starts_pair = true;
}

#endif
