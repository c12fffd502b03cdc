/* Blocks that are cut from slabs never overlap, and freeing them makes their room whole again. */
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "device/state.h"

enum { ROOM = 32 << 20, BLOCKS = 60 };

/* The CPU's memory, dealt out as a GPU's is. */
static Queue *queue_with_slabs(void) {
    unsetenv("WFAGPU_NO_SLABS");
    Device *device = device_open(DEVICE_CPU, &test_error);
    CHECK(device);
    device->traits.is_host = false;
    device->room = ROOM;
    Queue *queue = queue_open(device, &test_error);
    CHECK(queue);
    return queue;
}

static void close_with_device(Queue *queue) {
    Device *device = queue->device;
    queue_close(queue);
    device_close(device);
}

static void check_and_free(Queue *queue, DeviceMemory block, uint8_t filling) {
    const uint8_t *bytes = block.address;
    CHECK(block.size == 0 || (bytes[0] == filling && memcmp(bytes, bytes + 1, block.size - 1) == 0));
    queue_free(queue, block);
}

static void blocks_keep_their_bytes_and_give_back_all_their_room(void) {
    Queue *queue = queue_with_slabs();
    DeviceMemory blocks[BLOCKS] = {0};
    for (int round = 0; round < case_count(3000); round++) {
        const uint8_t i = (uint8_t)random_below(BLOCKS);
        check_and_free(queue, blocks[i], i);
        blocks[i] = queue_allocate(queue, 1 + random_below(1U << random_below(19)));
        CHECK(blocks[i].address && (uintptr_t)blocks[i].address % 64 == 0);
        memset(blocks[i].address, i, blocks[i].size);
    }
    for (int i = 0; i < BLOCKS; i++) check_and_free(queue, blocks[i], (uint8_t)i);
    CHECK(queue_borrow(queue, 0).address);
    queue_free_borrowed(queue);
    CHECK(queue_allocate(queue, ROOM).address && queue_wait(queue, &test_error));
    CHECK_EQUAL(queue->device->peak_memory, ROOM);
    close_with_device(queue);
}

static void small_blocks_share_a_slab_and_one_that_is_freed_is_used_again(void) {
    Queue *queue = queue_with_slabs();
    const DeviceMemory first = queue_allocate(queue, 1000);
    const size_t memory = queue->device->memory;
    CHECK(queue_allocate(queue, 1000).address);
    queue_free(queue, first);
    CHECK(queue_allocate(queue, 900).address == first.address);
    CHECK_EQUAL(queue->device->memory, memory);
    close_with_device(queue);
}

static void a_block_fits_where_its_slab_would_not(void) {
    Queue *queue = queue_with_slabs();
    CHECK(queue_allocate(queue, ROOM - 1000).address && queue_allocate(queue, 1000).address);
    CHECK(!queue_allocate(queue, 1).address && !queue_wait(queue, &(Error){0}));
    close_with_device(queue);
}

static void a_small_block_does_not_hold_on_to_a_large_slab(void) {
    Queue *queue = queue_with_slabs();
    queue_free(queue, queue_allocate(queue, ROOM / 10));
    CHECK(queue_allocate(queue, 1000).address && queue_allocate(queue, ROOM - ROOM / 50).address);
    close_with_device(queue);
}

static const Test TESTS[] = {TEST(a_small_block_does_not_hold_on_to_a_large_slab),
                             TEST(blocks_keep_their_bytes_and_give_back_all_their_room),
                             TEST(small_blocks_share_a_slab_and_one_that_is_freed_is_used_again),
                             TEST(a_block_fits_where_its_slab_would_not),
                             {0}};
REGISTER_TESTS(TESTS)
