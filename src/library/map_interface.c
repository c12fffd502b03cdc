/* The functions of wfagpu.h that map reads. */
#include <stdlib.h>

#include "library/mappings.h"
#include "library/queries.h"
#include "library/reference.h"

/* One call's work, which is done on parts of the batch that suit the device. */
typedef struct {
    const wfagpu_reference *reference;
    MapWorker worker;
    wfagpu_batch part;
    size_t first;   /* of the part, in the batch */
    Buffer inserts; /* of MeasuredPair */
    bool estimated; /* there were enough of them */
    wfagpu_mappings *mappings;
} Job;

static bool start_job(Job *job, const wfagpu_reference *reference, const wfagpu_batch *batch, Error *error) {
    if (!is_given(reference, "reference", error)) return false;
    *job = (Job){.reference = reference,
                 .worker = map_worker(mapper_for(&reference->options), &reference->indexed,
                                      reference->trace_pool, NULL)};
    return check_batch(batch, &job->worker.mapper, error);
}

static bool attempt_each_part(Job *job, const wfagpu_batch *batch, Attempt *attempt, Error *error) {
    QueuePool *queues = &job->reference->device->queues;
    job->worker.queue = queue_pool_take(queues, error);
    if (!job->worker.queue) return false;
    bool done = true;
    for (job->first = 0; done && job->first < batch->count; job->first += job->part.count) {
        job->part = part_of_batch(batch, job->first, job->reference->batch_bases);
        done = queue_attempt(job->worker.queue, attempt, job, error);
    }
    queue_pool_return(queues, job->worker.queue);
    return done;
}

static bool attempt_measuring(void *context, Error *error) {
    Job *job = context;
    QueryBatch queries;
    if (!queries_from(&job->part, job->first, &job->worker, &queries, error)) return false;
    const MeasuredPair *inserts = measure_batch(&job->worker, queries, error);
    return inserts && buffer_append(&job->inserts, inserts, queries.count * sizeof *inserts, error);
}

static bool takes_insert_size(const Job *job, const wfagpu_batch *batch) {
    return batch->mates && !is_spliced(job->reference->options.preset);
}

static bool estimate(Job *job, wfagpu_batch sample, InsertSize *size, Error *error) {
    sample.count = smaller(sample.count, SAMPLE_READS / 2);
    const bool measured = attempt_each_part(job, &sample, attempt_measuring, error);
    job->estimated = measured && estimate_insert_size((MeasuredPair *)job->inserts.data,
                                                      job->inserts.size / sizeof(MeasuredPair), size);
    buffer_free(&job->inserts);
    return measured;
}

wfagpu_status wfagpu_insert_size_estimate(const wfagpu_reference *reference, const wfagpu_batch *batch,
                                          wfagpu_insert_size *size, wfagpu_error *error) {
    Error cause;
    Job job;
    InsertSize found = DEFAULT_INSERT_SIZE;
    const bool done = is_given(size, "size", &cause) && start_job(&job, reference, batch, &cause) &&
                      (!takes_insert_size(&job, batch) || estimate(&job, *batch, &found, &cause));
    if (done) *size = (wfagpu_insert_size){found.mean, found.std_dev, found.low, found.high, job.estimated};
    return publish_outcome(done, &cause, error);
}

/* An estimate may end five deviations beyond the longest insert that it measures. */
static bool take_insert_size(const wfagpu_insert_size *given, InsertSize *size, Error *error) {
    enum { FURTHEST = 6 * LONGEST_INSERT };
    *size = (InsertSize){given->mean, given->std_dev, given->low, given->high};
    if (size->mean < size->low || size->mean > size->high || (size->low <= 0 && size->high > 0))
        return fail(error, STATUS_BAD_INPUT,
                    "the range of inserts must hold the mean, and either start above 0 or end by 0");
    return (size->std_dev > 0 && size->std_dev <= LONGEST_INSERT && size->low >= -FURTHEST &&
            size->high <= FURTHEST) ||
           fail(error, STATUS_BAD_INPUT,
                "the inserts' deviation must be from 1 to %d, and their range within %d", LONGEST_INSERT,
                FURTHEST);
}

static bool attempt_mapping(void *context, Error *error) {
    Job *job = context;
    QueryBatch queries;
    MappedBatch mapped;
    return queries_from(&job->part, job->first, &job->worker, &queries, error) &&
           map_batch(&job->worker, queries, &mapped, error) &&
           mappings_add(job->mappings, queries, mapped, error);
}

static bool map_all(const wfagpu_reference *reference, const wfagpu_batch *batch,
                    const wfagpu_insert_size *given, wfagpu_mappings *mappings, Error *error) {
    Job job;
    if (!start_job(&job, reference, batch, error)) return false;
    InsertSize *size = &job.worker.mapper.insert_size;
    if (takes_insert_size(&job, batch) &&
        !(given ? take_insert_size(given, size, error) : estimate(&job, *batch, size, error)))
        return false;
    mappings->paired = batch->mates != NULL;
    job.mappings = mappings;
    return attempt_each_part(&job, batch, attempt_mapping, error);
}

wfagpu_status wfagpu_map(const wfagpu_reference *reference, const wfagpu_batch *batch,
                         const wfagpu_insert_size *insert_size, wfagpu_mappings **mappings,
                         wfagpu_error *error) {
    Error cause;
    if (!is_given(mappings, "mappings", &cause)) return publish_outcome(false, &cause, error);
    wfagpu_mappings *made = calloc(1, sizeof *made);
    const bool mapped =
        made ? map_all(reference, batch, insert_size, made, &cause) : fail_out_of_memory(&cause);
    if (!mapped) wfagpu_mappings_free(made);
    *mappings = mapped ? made : NULL;
    return publish_outcome(mapped, &cause, error);
}
