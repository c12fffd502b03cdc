# awk -v bases=LENGTH -f dwgsim-names.awk reads.fq: gives dwgsim's reads the names that score-sam reads.
# From  contig_start1_start2_reverse1_reverse2_random1_random2_edits1_edits2_id, counting from 1,
# to    id!contig!start1!end1!start2!end2!strand1, counting from 0. A random read's contig is "*".
NR % 4 == 1 {
    last = split($0, field, "_")
    contig = substr(field[1], 2)
    for (i = 2; i <= last - 9; i++) contig = contig "_" field[i]
    if (field[last - 4] == 1) contig = "*"
    start1 = field[last - 8] - 1
    start2 = field[last - 7] - 1
    printf "@r%d!%s!%d!%d!%d!%d!%s\n", (NR - 1) / 4, contig, start1, start1 + bases, start2, start2 + bases,
        field[last - 6] == 1 ? "-" : "+"
    next
}
{ print }
