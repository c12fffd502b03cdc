/* Lists the facts of a batch's records, for the metrics of unsorted output. */
#ifndef KERNELS_RECORDS_FACTS_H
#define KERNELS_RECORDS_FACTS_H

#include "kernels/core/record_facts.h"
#include "kernels/records/record.h"

typedef struct {
    RecordBatch batch;
    RecordFactsSpan facts; /* in any order; there is room for one for each mapping */
    U32Span count;         /* one, cleared */
} FactsArgs;

KERNEL_FUNCTION void list_facts(Team team, const FactsArgs *args, uint32_t item) {
    (void)team;
    const RecordBatch *batch = &args->batch;
    const RecordRead read = record_read(batch, item), mate = record_read(batch, item + (uint32_t)read.mate);
    Record record = first_record(batch, &read, &mate);
    for (bool more = has_records(&record); more; more = advance_record(&record)) {
        const Mapping *locus = own_locus(&record), *of_mate = mate_locus(&record);
        AT(args->facts, atomic_add(&AT(args->count, 0), 1)) =
            (RecordFacts){.contig = locus ? contig_of(batch, locus)->number : -1,
                          .position = locus ? locus->start : -1,
                          .template_length = template_length(&record),
                          .flags = (uint16_t)flags_of(&record),
                          .mapq = (uint8_t)record_mapq(&record),
                          .mate_is_elsewhere = locus && of_mate && locus->contig != of_mate->contig};
    }
}

#endif
