# awk -v absent=0|1 -f hard-row.awk VERDICTS...: prints the cells of a row of the part `hard`, one a line.
# The files are hard/judge.py's, wfagpu's first; an empty one stands for a peer that was left out.
# With absent=1 the last cell compares wfagpu with the file whose name holds ".bwa-".
BEGIN { FS = "\t" }
{
    reads[FILENAME]++
    right[FILENAME] += $2 != "wrong"
    wrong30[FILENAME] += $2 != "right" && $3 >= 30 # a tie is a fair answer, but not a sure one
    wrong60[FILENAME] += $2 != "right" && $3 >= 60
}

function percent(count) { return sprintf("%.2f", 100 * count / reads[ours]) }

function cell(file) {
    if (!reads[file]) return "-"
    return absent ? percent(wrong30[file]) " / " percent(wrong60[file]) : right[file] " / " wrong30[file]
}

function is_better(file, other) {
    return right[file] > right[other] || (right[file] == right[other] && wrong30[file] < wrong30[other])
}

function fail(reason) { reasons = reasons (reasons ? ", " : "no: ") reason }

END {
    ours = ARGV[1]
    print reads[ours]
    for (i = 1; i < ARGC; i++) {
        file = ARGV[i]
        print cell(file)
        if (i > 1 && reads[file] && (absent ? file ~ /\.bwa-/ : !best || is_better(file, best))) best = file
    }
    if (!best) {
        print "-"
        exit
    }
    if (absent) {
        if (wrong30[ours] > wrong30[best]) fail("MAPQ 30")
        if (wrong60[ours] > wrong60[best]) fail("MAPQ 60")
    } else {
        excess = wrong30[ours] - wrong30[best]
        if (200 * (right[best] - right[ours]) > reads[ours]) fail("right")
        if (excess > 2 && 10 * excess > wrong30[best]) fail("wrong")
    }
    print reasons ? reasons : "yes"
}
