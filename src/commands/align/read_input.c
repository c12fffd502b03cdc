#include "commands/align/read_input.h"

#include "engine/map/map.h"
#include "pipeline/pipeline.h"

enum {
    /* Room for the longest read with its signal's tags, yet a genome given as reads is refused at once. */
    MAX_RECORD_SIZE = 64 << 20,
    MAX_CONTIG_RECORD_SIZE = 600 << 20, /* the longest contig, with qualities and line ends */
    SORTING_FACTOR = 2,                 /* a sort takes half of the device memory */
};

static const char FOR_CONTIGS[] = "for contigs and chromosomes, give -x asm5, asm10 or asm20";

ReadLimit read_limit_for(const Mapper *mapper) {
    return (ReadLimit){longest_query(mapper), mapper->maps_contigs ? NULL : FOR_CONTIGS};
}

static bool open_read_set(ReadInput *input, int number, Chunking chunking, Error *error) {
    const ReadSet *set = &input->options->read_sets[number];
    const char *mates = input->options->interleaved ? NULL : set->mates;
    if (mates) chunking.bam_mate_rule = MATES_NOT_SOUGHT;
    input->read_set = number;
    reads_close(&input->reads);
    return reads_open(&input->reads, set->reads, mates, chunking, error);
}

/* A single BAM or CRAM file is always interleaved. */
static Chunking chunking_for(const ReadInput *input, Device *device, Notify *notify) {
    const AlignOptions *options = input->options;
    Chunking chunking = chunking_on(device, options->threads, input->batch_bases);
    chunking.bam_mate_rule = options->may_lack_mates ? MATES_BY_CLEAR_NAME : MATES_BY_NAME;
    chunking.mate_rule = options->interleaved ? chunking.bam_mate_rule : MATES_NOT_SOUGHT;
    const bool of_contigs = is_for_assemblies(options->map.preset);
    if (of_contigs) chunking.mate_rule = chunking.bam_mate_rule = MATES_NOT_SOUGHT;
    chunking.max_record_size = of_contigs ? MAX_CONTIG_RECORD_SIZE : MAX_RECORD_SIZE;
    chunking.advice_if_long = of_contigs ? NULL : FOR_CONTIGS;
    chunking.notify = notify;
    return chunking;
}

static bool can_be_read_twice(const char *path) { return !path || source_can_be_read_twice(path); }

static bool parse_first_reads(ReadInput *input, Queue *queue, Error *error) {
    Reads *reads = &input->reads;
    const Mapper mapper = mapper_for(&input->options->map);
    enum { CHECKED_BASES = 100000 }; /* some hundred short reads */
    ReadRange range;
    ReadBatch batch = {0};
    queue_recycle(queue);
    const bool parsed = reads_recognise(reads, error) && reads_take(reads, CHECKED_BASES, &range, error) &&
                        (range.records == 0 ||
                         read_batch_parse(&batch, queue, reads, &range, read_limit_for(&mapper), error)) &&
                        (range.bases >= CHECKED_BASES || reads_take(reads, 1, &range, error));
    read_batch_free(&batch);
    return parsed;
}

/* Without this check, a wrong file would be found only after hours. Its warnings come when it is mapped. It
 * reads too little to gain from a GPU. */
static bool check_later_read_sets(ReadInput *input, Error *error) {
    const ReadSet *sets = input->options->read_sets;
    if (input->options->read_set_count == 1) return true;
    Device *cpu = device_open(DEVICE_CPU, error);
    Queue *queue = cpu ? queue_open(cpu, error) : NULL;
    bool good = queue != NULL;
    for (int i = 1; good && i < input->options->read_set_count; i++)
        good = !can_be_read_twice(sets[i].reads) || !can_be_read_twice(sets[i].mates) ||
               (open_read_set(input, i, chunking_for(input, cpu, ignore_notice), error) &&
                parse_first_reads(input, queue, error));
    reads_close(&input->reads);
    queue_close(queue);
    device_close(cpu);
    return good;
}

bool read_input_open(ReadInput *input, const AlignOptions *options, const DeviceSet *devices, Error *error) {
    const DeviceTraits *traits = &devices->traits;
    *input =
        (ReadInput){.options = options,
                    .traits = traits,
                    .batch_bases = choose_batch_size(options->batch_bases, usual_batch_of_reads(traits))};
    input->chunking = chunking_for(input, devices->devices[0], options->notify);
    return check_later_read_sets(input, error) && open_read_set(input, 0, input->chunking, error);
}

void read_input_close(ReadInput *input) { reads_close(&input->reads); }

bool read_input_advance(ReadInput *input, uint64_t reads_so_far, Error *error) {
    input->reads_before = reads_so_far;
    return open_read_set(input, input->read_set + 1, input->chunking, error) &&
           reads_recognise(&input->reads, error);
}

bool read_input_take(ReadInput *input, size_t most_bases, ReadRange *range, Error *error) {
    const size_t memory_per_base =
        (size_t)MEMORY_PER_BASE * (input->options->style.sorted ? SORTING_FACTOR : 1);
    return reads_take(&input->reads,
                      smaller(fit_batch(input->traits, input->batch_bases, memory_per_base), most_bases),
                      range, error);
}

uint64_t read_input_first_read(const ReadInput *input, const ReadRange *range) {
    return input->reads_before + range->first_record * (uint64_t)input->reads.files;
}

double read_input_share(const ReadInput *input, const ReadRange *range) {
    return range->share_read > 0 ? (input->read_set + range->share_read) / input->options->read_set_count : 0;
}
