# shellcheck shell=bash
# The checks on kernels catch what they are there for. These need a checked build.

# caught PATTERN COMMAND...
caught() {
    if "${@:2}" >log 2>&1; then echo "the fault went unnoticed" >&2 && false; fi
    tr '\n' ' ' <log | grep -E "$1" || { cat log && false; }
}

test_an_index_out_of_range_is_caught() {
    caught 'test_kernels.h:[0-9]+: index out of range' "$VARIANT/engine-tests" out_of_range
    grep 'kernel reverse_numbers' log
}

test_a_misaligned_load_is_caught() {
    caught 'test_kernels.h:[0-9]+: misaligned access' "$VARIANT/engine-tests" misaligned
    grep 'kernel reverse_numbers' log
}

test_a_missing_sync_is_caught() {
    if [[ $DEVICE == gpu ]]; then
        caught 'Race reported' compute-sanitizer --tool racecheck --error-exitcode 9 "$BUILD/engine-tests" missing_sync
    else
        "$VARIANT/engine-tests" missing_sync # one lane cannot show it
        caught 'reversed\[i\] is' env WFAGPU_LANES_SEED=1 "$VARIANT/engine-tests" missing_sync
    fi
}

# On a GPU these could hang, so they run on the CPU back end wherever the tests do.
test_a_block_that_is_used_as_a_warp_is_caught() {
    local misuse
    export DEVICE=cpu WFAGPU_LANES_SEED=1
    caught 'test_kernels.h:[0-9]+: index out of range.*kernel count_block_lanes' "$VARIANT/engine-tests" scratch_for_a_warp
    for misuse in first_warp_alone different_collectives different_senders; do
        caught 'did not all reach the same collective.*kernel count_block_lanes' "$VARIANT/engine-tests" $misuse
    done
}
