/* The slots of traceback memory, with one lane standing in for each team in turn. */
#include "kernels/map/trace_memory.h"

#include "tests/engine/map_fixture.h"

enum { OWN = 2, POOLED = 3 };

static void each_team_has_a_slot_to_itself_until_it_returns_it(void) {
    static uint64_t own[OWN][64], pooled[POOLED][POOLED_SLOT_SIZE / sizeof(uint64_t)];
    uint32_t in_use[POOLED] = {0}, taken = 0;
    const TraceMemory memory = {.shape = {.matrix = 101, .edits = 7, .ops = 9},
                                .own = {(uint8_t *)own, sizeof own},
                                .own_slots = OWN,
                                .pool = {{(uint8_t *)pooled, sizeof pooled}, {in_use, POOLED}},
                                .taken = {&taken, 1}};
    const Team team = one_lane_team();
    int32_t slots[OWN + POOLED] = {0};
    for (uint32_t item = 0; item < OWN + POOLED; item++) {
        slots[item] = take_trace_slot(team, &memory, item);
        CHECK_EQUAL(slots[item] < OWN, item < OWN);
        if (slots[item] == NO_TRACE_SLOT) break;
        const Trace trace = trace_in_slot(&memory, slots[item]);
        memset(trace.matrix.items, (int)item, trace.matrix.length);
        AT(trace.edits, 6) = AT(trace.cigar.ops, 0) = AT(trace.cigar.ops, 8) = item;
        TraceWork work = {slots[item], 0};
        CHECK(take_work(team, &memory, &work, 1, OWN + POOLED));
        CHECK_EQUAL(work.first, item);
    }
    for (uint32_t item = 0; item < OWN + POOLED; item++) {
        const Trace trace = trace_in_slot(&memory, slots[item]);
        CHECK(AT(trace.matrix, 0) == item && AT(trace.matrix, 100) == item && AT(trace.cigar.ops, 8) == item);
    }
    CHECK_EQUAL(take_trace_slot(team, &memory, OWN + POOLED), NO_TRACE_SLOT);
    CHECK(!take_work(team, &memory, &(TraceWork){NO_TRACE_SLOT, 0}, 1, UINT32_MAX));
    return_trace_slot(team, &memory, slots[0]);
    CHECK_EQUAL(take_trace_slot(team, &memory, OWN + POOLED), NO_TRACE_SLOT);
    CHECK(!take_work(team, &memory, &(TraceWork){slots[OWN + 1], 0}, 1, OWN + POOLED));
    CHECK_EQUAL(take_trace_slot(team, &memory, OWN + POOLED), slots[OWN + 1]);
}

static const Test TESTS[] = {
    TEST(each_team_has_a_slot_to_itself_until_it_returns_it),
    {0},
};
REGISTER_TESTS(TESTS)
