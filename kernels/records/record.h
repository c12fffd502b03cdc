/* What one record says, in any format. */
#ifndef KERNELS_RECORDS_RECORD_H
#define KERNELS_RECORDS_RECORD_H

#include "kernels/records/batch.h"

typedef struct {
    const RecordBatch *batch;
    const RecordRead *read, *mate; /* without a mate, both are the read */
    const Mapping *mapping;        /* NULL if the read is unmapped */
    ShownBases shown;
} Record;

KERNEL_FUNCTION bool has_mate(const Record *record) { return record->read->mate != 0; }

KERNEL_FUNCTION const Mapping *mates_primary(const Record *record) {
    return has_mate(record) ? record->mate->reported.primary : NULL;
}

/* A read's records are stepped through by the next three functions. They leave `shown` unset. */

KERNEL_FUNCTION Record first_record(const RecordBatch *batch, const RecordRead *read,
                                    const RecordRead *mate) {
    return (Record){batch, read, mate, read->reported.primary, {0, 0, false}};
}

KERNEL_FUNCTION bool has_records(const Record *first) {
    const RecordStyle *style = &first->batch->style;
    if (first->mapping) return true;
    if (style->paf) return style->unmapped_in_paf;
    return !style->drops_unmapped_mates && (!style->mapped_only || mates_primary(first));
}

/* Returns false after the last. */
KERNEL_FUNCTION bool advance_record(Record *record) {
    while (record->mapping && (record->mapping = next_record(&record->read->reported, record->mapping)))
        if (record->mapping->role != ROLE_SECONDARY || record->batch->style.secondary_records) return true;
    return false;
}

/* The mate's alignment that the record names: its primary, unless the two have secondaries in pairs. */
KERNEL_FUNCTION const Mapping *mates_mapping(const Record *record) {
    if (!record->mapping || record->mapping->role != ROLE_SECONDARY || !record->mapping->proper_pair)
        return mates_primary(record);
    const Reported *read = &record->read->reported, *mate = &record->mate->reported;
    const Mapping *other = mate->first;
    for (const Mapping *own = read->first; own != record->mapping; own = next_mapping(read, own))
        other = next_mapping(mate, other);
    return other;
}

/* Methylation tags count along the whole read, so they stay true only beside all of it. */
KERNEL_FUNCTION ShownBases bases_to_show(const RecordStyle *style, const RecordRead *read,
                                         const Mapping *mapping) {
    const Reported *own = &read->reported;
    if (!mapping || style->paf) return (ShownBases){0, own->length, false};
    const bool bare = mapping->role == ROLE_SECONDARY && style->bare_secondaries;
    if (!(bare || is_supplementary(own, mapping)) || style->soft_clips || read->label->has_methylation)
        return (ShownBases){0, own->length, mapping->reverse};
    if (bare) return (ShownBases){0, 0, false};
    return (ShownBases){clipped_bases(own, mapping, mapping->reverse),
                        own->length - clipped_bases(own, mapping, !mapping->reverse), mapping->reverse};
}

KERNEL_FUNCTION bool clips_hard(const Record *record) {
    return shown_length(record->shown) > 0 && shown_length(record->shown) < record->read->reported.length;
}

KERNEL_FUNCTION bool shows_qualities(const Record *record) {
    return record->read->label->has_qualities && !record->batch->style.omits_qualities;
}

KERNEL_FUNCTION uint8_t shown_quality(const Record *record, int32_t i) {
    return AT(record->read->qualities, shown_position(record->shown, i));
}

KERNEL_FUNCTION int32_t flags_of(const Record *record) {
    const Mapping *mapping = record->mapping, *primary = record->read->reported.primary,
                  *of_mate = mates_mapping(record);
    int32_t flags = !mapping ? FLAG_UNMAPPED : mapping->reverse ? FLAG_REVERSE : 0;
    flags |= record->read->label->flags & FLAG_QC_FAIL;
    if (mapping != primary)
        flags |= is_supplementary(&record->read->reported, mapping) &&
                         !record->batch->style.supplementary_as_secondary
                     ? FLAG_SUPPLEMENTARY
                     : FLAG_SECONDARY;
    if (!has_mate(record)) return flags;
    flags |= FLAG_PAIRED | (record->read->mate > 0 ? FLAG_FIRST_MATE : FLAG_SECOND_MATE);
    flags |= !of_mate ? FLAG_MATE_UNMAPPED : of_mate->reverse ? FLAG_MATE_REVERSE : 0;
    return primary && of_mate && primary->proper_pair && of_mate->proper_pair ? flags | FLAG_PROPER_PAIR
                                                                              : flags;
}

KERNEL_FUNCTION int32_t record_mapq(const Record *record) {
    return record->mapping ? mapq_of(&record->read->reported, record->mapping, &record->batch->style) : 0;
}

/* These give the mapping whose position stands for the record's, and for its mate's, or NULL. An unmapped
 * read takes its mate's position, so that sorting keeps them together. */

KERNEL_FUNCTION const Mapping *own_locus(const Record *record) {
    return record->mapping ? record->mapping : mates_primary(record);
}

KERNEL_FUNCTION const Mapping *mate_locus(const Record *record) {
    return mates_primary(record) || !has_mate(record) ? mates_mapping(record)
                                                      : record->read->reported.primary;
}

/* From 5' end to 5' end, as Picard and `samtools fixmate` have it. The signs are always opposite. */
KERNEL_FUNCTION int32_t template_length(const Record *record) {
    const Mapping *own = record->mapping, *mate = mates_mapping(record);
    if (!own || !mate || own->contig != mate->contig) return 0;
    return (mate->reverse ? mate->end : mate->start) - (own->reverse ? own->end : own->start);
}

#endif
