# awk -f calibration.awk FILE...: prints a table's rows, with a column for each file.
# A file holds the lines of any number of runs of score-sam --calibration, which are added up.
FNR == 1 { files++ }
!($1 in known) { known[$1]; bins[++count] = $1 }
{ reads[files, $1] += $2; wrong[files, $1] += $3 }
END {
    for (bin = 1; bin <= count; bin++) {
        printf "| %s ", bins[bin]
        for (file = 1; file <= files; file++) printf "| %d / %d ", reads[file, bins[bin]], wrong[file, bins[bin]]
        print "|"
    }
}
