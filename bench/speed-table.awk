# Turns lines of KIND, LABEL, READS, MAPPING_SECONDS and WHOLE_SECONDS into the table of rates.
BEGIN { FS = "\t" }

{
    kind[NR] = $1
    label[NR] = $2
    reads[NR] = $3
    rate[NR] = rate_of[$1] = $3 / $4
    whole[NR] = $5
}

function print_row(i,    mapper) {
    mapper = kind[i] != "write"
    printf "| %s | %#.3g | %s | %s | %g | %s |\n", label[i], rate[i] / 1e6,
        (mapper && "strobealign" in rate_of) ? sprintf("%.1f", rate[i] / rate_of["strobealign"]) : "",
        sprintf("%.0f%%", 100 * rate[i] / rate_of["write"]), reads[i] / 1e6, mapper ? sprintf("%.1f", whole[i]) : ""
}

END {
    print "\n| big (synthetic), 2 x 150, without the start | M reads/s | Times strobealign | Share of the write rate | M reads | Whole process, s |"
    print "|---|---|---|---|---|---|"
    for (i = 1; i <= NR; i++) if (kind[i] != "write") print_row(i)
    for (i = 1; i <= NR; i++) if (kind[i] == "write") print_row(i)
}
