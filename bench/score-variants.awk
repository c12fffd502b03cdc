# awk -v mapper=NAME -f score-variants.awk truth calls: prints table rows for SNPs and for indels.
# A line is CHROM POS REF ALT, normalised. A call is true if all four agree; genotypes are not compared.
function percent(part, whole) { return whole ? 100 * part / whole : 0 }

function report(kind) {
    printf "| %s: %s | %d | %d | %d | %.2f | %.2f | %.2f |\n", kind, mapper, planted[kind],
        planted[kind] - found[kind], called[kind] - found[kind], percent(found[kind], called[kind]),
        percent(found[kind], planted[kind]), percent(2 * found[kind], planted[kind] + called[kind])
}

{ kind = length($3) == length($4) ? "SNPs" : "indels" }
FILENAME == ARGV[1] { truth[$0]; planted[kind]++; next }
{ called[kind]++; found[kind] += $0 in truth }
END { report("SNPs"); report("indels") }
