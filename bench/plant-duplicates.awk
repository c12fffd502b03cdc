# paste READS MATES | awk -f plant-duplicates.awk: prints the pairs interleaved, and after them copies of one in
# four. A copy has other qualities, and may be clipped, shortened, reversed, split or left without a mate.
BEGIN {
    FS = "\t"
    state = 1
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
    for (text = ""; size > 0; size--) text = text sprintf("%c", 43 + below(31))
    return text
}

function read(name, bases) { printf "@%s\n%s\n+\n%s\n", name, bases, qualities(length(bases)) }

function copy(name, first, second, stranger,    kind) {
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
    copy("pair" pairs, $1, $2, firsts[below(pairs) + 1])
}

END {
    for (i = 1; i <= pairs / 4; i++) {
        original = below(int(pairs / 4)) + 1
        copy("copy" i, firsts[original], seconds[original], firsts[below(pairs) + 1])
    }
}
