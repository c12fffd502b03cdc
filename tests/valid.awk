# Checks what `samtools calmd` does not: each CIGAR's shape and score, and that mates agree.

function expect(holds, what) {
    if (holds) return
    print what ": " $0 > "/dev/stderr"
    failed = 1
    exit
}

function has_flag(flags, bit) { return int(flags / bit) % 2 }

# Sets aligned, gaps, gap_bases and reference_bases.
function read_cigar(cigar,    count, kind) {
    aligned = gaps = gap_bases = reference_bases = 0
    while (match(cigar, /[A-Z]/)) {
        count = substr(cigar, 1, RSTART - 1) + 0
        kind = substr(cigar, RSTART, 1)
        cigar = substr(cigar, RSTART + 1)
        if (kind == "M") aligned += count
        if (kind == "M" || kind == "D") reference_bases += count
        if (kind == "I" || kind == "D") gaps++
        if (kind == "I" || kind == "D") gap_bases += count
    }
}

function check_alignment(    mismatches) {
    expect($6 ~ /^([1-9][0-9]*S)?[1-9][0-9]*M([1-9][0-9]*[ID][1-9][0-9]*M)*([1-9][0-9]*S)?$/, "odd CIGAR")
    read_cigar($6)
    mismatches = tag["NM"] - gap_bases
    expect(tag["AS"] == aligned - 5 * mismatches - 6 * gaps - gap_bases, "AS is not the CIGAR's score")
    expect($4 >= 1 && $4 + reference_bases - 1 <= contig_length[$3], "outside its contig")
    expect($5 <= 60, "MAPQ over 60")
}

function check_mates(    first) {
    split(previous, first, "\t")
    expect(first[1] == $1 && has_flag(first[2], 64), "not after its mate")
    expect(first[8] == $4 && first[4] == $8 && first[9] + $9 == 0, "mates' positions disagree")
    expect(has_flag(first[2], 2) == has_flag($2, 2), "only one mate is proper")
    expect(has_flag(first[2], 4) == has_flag($2, 8) && has_flag(first[2], 8) == has_flag($2, 4), "unmapped flags disagree")
    expect(has_flag(first[2], 16) == has_flag($2, 32) && has_flag(first[2], 32) == has_flag($2, 16), "strands disagree")
    expect(has_flag($2, 8) ? !("MC" in tag) : tag["MC"] == first[6] && tag["MQ"] == first[5], "MC or MQ is not the mate's")
}

BEGIN { FS = "\t" }
/^@SQ/ { contig_length[substr($2, 4)] = substr($3, 4) + 0 }
/^@/ { next }

{
    split("", tag)
    for (i = 12; i <= NF; i++) tag[substr($i, 1, 2)] = substr($i, 4, 1) == "i" ? substr($i, 6) + 0 : substr($i, 6)
    if (has_flag($2, 4)) expect($5 == 0 && $6 == "*", "unmapped, yet aligned")
    else check_alignment()
    if (has_flag($2, 128)) check_mates()
    previous = $0
}

END { exit failed }
