# Makes the test reference out of one contig: itself, then what makes mapping hard.

# Park and Miller's generator, as awks differ in rand().
function below(limit) {
    state = state * 16807 % 2147483647
    return state % limit
}

function any_base() { return substr("ACGT", below(4) + 1, 1) }

function random_bases(count,    bases) {
    while (count-- > 0) bases = bases any_base()
    return bases
}

# About one base in `every` changes; a tenth of the changes are indels.
function mutated(from, every,    i, change, to) {
    for (i = 1; i <= length(from); i++) {
        change = below(10 * every)
        if (change == 0) to = to random_bases(2 * below(2))
        else to = to (change < 10 ? any_base() : substr(from, i, 1))
    }
    return to
}

function repeated(unit, count,    bases) {
    while (count-- > 0) bases = bases unit
    return bases
}

{ print }

END {
    state = 1
    element = random_bases(300)
    for (copy = 0; copy < 400; copy++) family = family mutated(element, copy % 2 ? 12 : 100) random_bases(100 + below(200))
    print ">family\n" family

    for (copy = 0; copy < 30; copy++) tandem = tandem random_bases(200) repeated(random_bases(1 + copy % 6), 20 + below(40))
    unit = random_bases(171)
    for (copy = 0; copy < 40; copy++) tandem = tandem mutated(unit, 50)
    print ">tandem\n" tandem

    twin = random_bases(3000)
    for (copy = 1; copy <= 4; copy++) print ">twin" copy "\n" twin

    print ">ambiguous"
    for (copy = 0; copy < 60; copy++) print tolower(random_bases(60)) substr("NRYKMSWBDHV", copy % 11 + 1, 1)

    for (copy = 1; copy <= 20; copy++) print ">short" copy "\n" random_bases(10 * copy)
    print ">unknown\n" repeated("N", 500)
}
