#include "pipeline/handover.h"

#include "base/system.h"

static void announce(Handover *handover, bool *news) {
    pthread_mutex_lock(&handover->lock);
    *news = true;
    pthread_cond_broadcast(&handover->changed);
    pthread_mutex_unlock(&handover->lock);
}

static void *run_producer(void *argument) {
    Handover *handover = argument;
    handover->produce(handover->job, &handover->error);
    announce(handover, &handover->ended);
    return NULL;
}

bool handover_start(Handover *handover, Produce *produce, void *job, Error *error) {
    *handover = (Handover){.produce = produce,
                           .job = job,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER};
    if (start_thread(&handover->thread, run_producer, handover, error)) return true;
    *handover = (Handover){0};
    return false;
}

void handover_stop(Handover *handover) {
    if (!handover->produce) return;
    announce(handover, &handover->stopping);
    pthread_join(handover->thread, NULL);
    buffer_free(&handover->taken);
    buffer_free(&handover->offered);
}

bool handover_put(Handover *handover, Buffer *bytes, Error *error) {
    pthread_mutex_lock(&handover->lock);
    while (handover->offered.size > 0 && !handover->stopping)
        pthread_cond_wait(&handover->changed, &handover->lock);
    const bool wanted = !handover->stopping;
    if (wanted) buffer_swap(bytes, &handover->offered);
    pthread_cond_broadcast(&handover->changed);
    pthread_mutex_unlock(&handover->lock);
    return wanted || fail(error, STATUS_SYSTEM, "interrupted");
}

/* Returns false once the producer has ended and all its bytes are taken. */
static bool take_more(Handover *handover) {
    handover->taken.size = handover->given = 0;
    pthread_mutex_lock(&handover->lock);
    while (handover->offered.size == 0 && !handover->ended)
        pthread_cond_wait(&handover->changed, &handover->lock);
    buffer_swap(&handover->taken, &handover->offered);
    pthread_cond_broadcast(&handover->changed);
    pthread_mutex_unlock(&handover->lock);
    return handover->taken.size > 0;
}

bool handover_read(Handover *handover, char *to, size_t size, size_t *got, Error *error) {
    *got = 0;
    do *got += buffer_give(&handover->taken, &handover->given, to + *got, size - *got);
    while (*got < size && take_more(handover));
    if (*got == size || handover->error.status == STATUS_OK) return true;
    *error = handover->error;
    return false;
}
