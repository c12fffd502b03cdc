# paste READS MATES | awk -f plant-duplicates.awk: prints the pairs interleaved, and after them copies of one in
# four. A copy has other qualities, and may be clipped, shortened, reversed, split or left without a mate.
# With -v lanes=N, names are Illumina's, half of the pairs tie in their qualities, and half of the copies lie near the
# previous copy on the flow cell. That makes optical duplicates, chains of them, and near misses.
BEGIN {
    FS = "\t"
    state = 1
    TILES = 3
    WIDTH = 40000 # over the 32,767 at which Picard's coordinates wrap around
    STEP = 120    # a little over the default optical distance
}

function below(limit) {
    state = state * 16807 % 2147483647
    return state % limit
}

function noise(size,    text) {
    for (text = ""; size > 0; size--) text = text substr("ACGT", below(4) + 1, 1)
    return text
}

# Qualities range from 10 to 40, so some are under the 15 that counts towards choosing among duplicates.
function qualities(size,    text) {
    for (text = ""; size > 0; size--) text = text (tied ? "I" : sprintf("%c", 43 + below(31)))
    return text
}

function read(name, bases) { printf "@%s\n%s\n+\n%s\n", name, bases, qualities(length(bases)) }

# Names the next copy of an original pair. The run's number keeps names apart.
function illumina_name(original,    near) {
    near = (original in lane) && below(2)
    if (!near || !below(8)) lane[original] = 1 + below(lanes)
    if (!near || !below(8)) tile[original] = 1101 + below(TILES)
    x[original] = near ? x[original] + below(STEP) : below(WIDTH)
    y[original] = near ? y[original] + below(STEP) : below(WIDTH)
    return "SIM:" (++names) ":CELL:" lane[original] ":" tile[original] ":" x[original] ":" y[original]
}

function copy(name, original, first, second, stranger,    kind) {
    if (lanes) {
        name = illumina_name(original)
        tied = below(2)
    }
    kind = below(9)
    if (kind == 0) first = noise(12) substr(first, 13)
    if (kind == 1) second = noise(12) substr(second, 13)
    if (kind == 2) second = substr(second, 1, length(second) - 20)
    if (kind == 3) first = substr(first, 1, length(first) - 45) substr(stranger, 1, 45)
    if (kind == 4) second = noise(length(second))
    if (kind == 5) second = stranger
    read(name, kind == 6 ? second : first)
    if (kind != 7) read(name, kind == 6 ? first : second)
}

NR % 4 == 2 {
    firsts[++pairs] = $1
    seconds[pairs] = $2
    copy("pair" pairs, pairs, $1, $2, firsts[below(pairs) + 1])
}

END {
    for (i = 1; i <= pairs / 4; i++) {
        original = below(int(pairs / 4)) + 1
        copy("copy" i, original, firsts[original], seconds[original], firsts[below(pairs) + 1])
    }
}
