# Checks what `samtools calmd` does not: each CIGAR's shape and score, and that mates and parts agree.

function expect(holds, what) {
    if (holds) return
    print what ": " $0 > "/dev/stderr"
    failed = 1
    exit
}

function has_flag(flags, bit) { return int(flags / bit) % 2 }

function least(a, b) { return a < b ? a : b }

# Sets aligned, gap_bases, reference_bases and read_bases, and what the gaps cost a short read and a long one.
function read_cigar(cigar,    counts, kinds, runs, i, count, kind) {
    aligned = gap_bases = reference_bases = read_bases = short_gaps = long_gaps = 0
    runs = split(cigar, counts, /[A-Z=]/) - 1
    split(cigar, kinds, /[0-9]+/)
    for (i = 1; i <= runs; i++) {
        count = counts[i] + 0
        kind = kinds[i + 1]
        if (kind ~ /[M=X]/) aligned += count
        if (kind ~ /[M=XD]/) reference_bases += count
        if (kind != "D") read_bases += count
        if (kind !~ /[ID]/) continue
        gap_bases += count
        short_gaps += 6 + count
        long_gaps += least(4 + 2 * count, 24 + count)
    }
}

# Counts the aligned pairs in which either base is not A, C, G or T. The reference's are in MD. The read's are in its
# primary record, since the others may lack them.
function count_unknown(    unknown, md, column, counts, kinds, runs, i, j, at, count) {
    if (primary_bases !~ /[^ACGT]/ && tag["MD"] !~ /[^0-9ACGT^]/) return 0
    md = tag["MD"]
    gsub(/\^[A-Z]+/, "^", md)
    runs = split(md, counts, /[^0-9]/) - 1
    gsub(/[0-9]/, "", md)
    for (i = 1; i <= runs; i++) {
        column += counts[i] + (substr(md, i, 1) != "^")
        if (substr(md, i, 1) !~ /[ACGT^]/) unknown[column]
    }
    runs = split($6, counts, /[A-Z=]/) - 1
    split($6, kinds, /[0-9]+/)
    column = 0
    for (i = 1; i <= runs; i++) {
        for (j = 1; kinds[i + 1] ~ /[M=X]/ && j <= counts[i] + 0; j++)
            count += (++column in unknown) || primary_base(at + j) !~ /[ACGT]/
        if (kinds[i + 1] != "D") at += counts[i]
    }
    return count
}

# The primary record's base for a position on this record's strand, not complemented.
function primary_base(at) { return substr(primary_bases, has_flag($2, 16) == primary_reverse ? at : read_bases + 1 - at, 1) }

function check_alignment(    shape, unknown, mismatches, is_long, score) {
    shape = $6
    gsub(/([1-9][0-9]*[M=X])+/, "M", shape)
    gsub(/[1-9][0-9]*/, "", shape)
    expect(shape ~ /^[SH]?M([ID]M)*[SH]?$/ && $6 !~ /M[0-9]+M/, "odd CIGAR")
    read_cigar($6)
    unknown = count_unknown()
    mismatches = tag["NM"] - gap_bases - unknown
    is_long = read_bases > (has_flag($2, 1) ? 1000 : longest_short)
    score = is_long ? 2 * aligned - 6 * mismatches - 3 * unknown - long_gaps : aligned - 5 * mismatches - 2 * unknown - short_gaps
    expect(tag["AS"] == score, "AS is not the CIGAR's score")
    expect($4 >= 1 && $4 + reference_bases - 1 <= contig_length[$3], "outside its contig")
    expect($5 <= 60, "MAPQ over 60")
}

# Each part of a split read must list all the others in SA, in their order.
function end_read(    i, j, others) {
    for (i = 1; i <= parts; i++) {
        others = ""
        for (j = 1; j <= parts; j++) if (j != i) others = others entry[j]
        expect(listed[i] == others, "SA is not the other parts, in the read before")
    }
    parts = 0
}

function add_part(    cigar) {
    cigar = $6
    gsub(/H/, "S", cigar)
    entry[++parts] = $3 "," $4 "," (has_flag($2, 16) ? "-" : "+") "," cigar "," $5 "," tag["NM"] ";"
    listed[parts] = tag["SA"]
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

BEGIN {
    FS = "\t"
    longest_short = "LONGEST_SHORT" in ENVIRON ? ENVIRON["LONGEST_SHORT"] + 0 : 320
}
/^@SQ/ { contig_length[substr($2, 4)] = substr($3, 4) + 0 }
/^@/ { next }

{
    split("", tag)
    for (i = 12; i <= NF; i++) tag[substr($i, 1, 2)] = substr($i, 4, 1) == "i" ? substr($i, 6) + 0 : substr($i, 6)
    if (!has_flag($2, 256) && !has_flag($2, 2048)) {
        primary_bases = $10
        primary_reverse = has_flag($2, 16)
    }
    if (has_flag($2, 4)) expect($5 == 0 && $6 == "*", "unmapped, yet aligned")
    else check_alignment()
    if (has_flag($2, 256)) next
    if (!has_flag($2, 2048)) end_read()
    if (!has_flag($2, 4)) add_part()
    if (has_flag($2, 2048)) next
    if (has_flag($2, 128)) check_mates()
    previous = $0
}

END {
    if (!failed) end_read()
    exit failed
}
