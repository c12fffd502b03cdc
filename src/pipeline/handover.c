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
    if (handover->produce(handover->job, &handover->error)) handover->error.status = STATUS_OK;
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
}

bool handover_put(Handover *handover, ByteSpan bytes, Error *error) {
    pthread_mutex_lock(&handover->lock);
    handover->offered = bytes;
    pthread_cond_broadcast(&handover->changed);
    while (handover->offered.length > 0 && !handover->stopping)
        pthread_cond_wait(&handover->changed, &handover->lock);
    const bool wanted = !handover->stopping;
    pthread_mutex_unlock(&handover->lock);
    return wanted || fail(error, STATUS_SYSTEM, "interrupted");
}

/* Returns false once the producer has ended and all its bytes are taken. */
static bool take_more(Handover *handover) {
    pthread_mutex_lock(&handover->lock);
    while (handover->offered.length == 0 && !handover->ended)
        pthread_cond_wait(&handover->changed, &handover->lock);
    handover->taken = handover->offered;
    handover->offered.length = 0;
    pthread_cond_broadcast(&handover->changed);
    pthread_mutex_unlock(&handover->lock);
    return handover->taken.length > 0;
}

bool handover_take(Handover *handover, size_t most, ByteSpan *bytes, Error *error) {
    ByteSpan *taken = &handover->taken;
    *bytes = (ByteSpan){0};
    if (taken->length == 0 && !take_more(handover)) {
        if (handover->error.status != STATUS_OK) *error = handover->error;
        return handover->error.status == STATUS_OK;
    }
    *bytes = (ByteSpan){taken->items, smaller(most, taken->length)};
    *taken = (ByteSpan){taken->items + bytes->length, taken->length - bytes->length};
    return true;
}

void handover_put_back(Handover *handover, size_t size) {
    if (size > 0) handover->taken = (ByteSpan){handover->taken.items - size, handover->taken.length + size};
}
