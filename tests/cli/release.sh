# shellcheck shell=bash
# What release 0.1.0 promised still holds. tests/release/ records it, and tests/release/README.md gives the format.

RELEASE=$TESTS/release
WORKFLOW=$TESTS/../scripts/workflow
PATH=$VARIANT:$PATH
export XDG_CACHE_HOME=$PWD/cache PYTHONDONTWRITEBYTECODE=1

entries() { grep -Ev '^(#|$)' "$RELEASE/$1"; }

# The files that the recorded commands name. Every read is an exact copy of a part of the reference.
make_inputs() {
    local L=NC_001416.1
    fastq pair/1 "$(bases $L:1001-1040)" >1.fq
    fastq pair/2 "$(minus $L:1301-1340)" >2.fq
    fastq single "$(bases $L:2001-2040)" >single.fq
    fastq split "$(bases $L:3001-3080)$(bases $L:9001-9070)" >split.fq
    fastq 'commented 1:N:0:ACGT' "$(bases $L:2001-2040)" >commented.fq
    fastq long "$(bases $L:5001-7000)" >long.fq
    { cat lambda.fa && printf '>copy\n%s\n' "$(bases $L:1901-2100)"; } >repeat.fa
    printf '>target\nGATTACAGGCTTCAGCATCG\n' >targets.fa
    printf '>query\nGATTACTGGCTTCAGTCG\n' >queries.fa
    printf '>probe\n%s\n' "$(minus $L:1001-1020)" >probes.fa
    printf 'wavefront\n' >words.txt
    printf 'a diagonal\na wavefront\n' >book.txt
    printf '@cut\nACGT\n+\n' >truncated.fq
    printf '%s\n' sample,reads,mates,lane,library,platform a,1.fq,2.fq,7,lib,illumina b,single.fq,,,, >sheet.csv
}

# still_holds FILE VIEW COMPARISON: for each "$ COMMAND" in the file, runs `VIEW COMMAND` and then
# `COMPARISON RECORDED TODAY`, on the lines below the command and on what the view printed.
still_holds() {
    local command
    make_inputs
    entries "$1" | awk '/^\$ / { print substr($0, 3) > ("case" ++n ".command"); next } { print > ("case" n ".recorded") }'
    for command in case*.command; do
        cat "$command"
        "$2" "$(<"$command")" >today
        "$3" "${command%.command}.recorded" today
    done
}

# Comparisons

has_every_line() { equal "$(grep -vxFf "$2" "$1")" ""; }

# Later versions may add columns at the end of a line.
starts_with_the_same_columns() {
    awk -F '\t' 'NR == FNR { columns[FNR] = NF; next }
                 { for (i = 1; i <= columns[FNR] || i == 1; i++) printf "%s%s", (i > 1 ? "\t" : ""), $i; print "" }' "$1" "$2" |
        diff "$1" -
}

# Views

# The columns of each record, without a SAM header or any tags.
columns_of() { eval "$1" 2>err | sed -E '/^@[A-Z]{2}\t/d; s/\t[A-Za-z][A-Za-z0-9]:[AifZHB]:[^\t]*//g'; }

# The fields of a SAM header, as "@SQ LN", and the tags of SAM or PAF records, as "NM:i".
tags_of() {
    eval "$1" 2>err | awk -F '\t' '/^@/ { for (i = 2; i <= NF; i++) print $1, substr($i, 1, 2); next }
                                   { for (i = 12; i <= NF; i++) if ($i ~ /^..:.:/) print substr($i, 1, 4) }' | sort -u
}

# Each key of --stats with its type, as "seconds.mapping float".
stats_of() {
    eval "$1 --stats stats.json" >out 2>err
    python3 -c '
import json
def show(path, value):
    if isinstance(value, dict):
        for key in value:
            show([*path, key], value[key])
    else:
        print(".".join(path), type(value).__name__)
show([], json.load(open("stats.json")))'
}

status_of() { if eval "$1" >out 2>err; then echo 0; else echo $?; fi; }

workflow() { "$WORKFLOW/run" "$@"; }

# The files of a run of the workflow into results/, their read groups, and the options that wfagpu got.
results_of() {
    local bam
    eval "$1" >err 2>&1 || { cat err >&2 && false; }
    find results/*/ -type f | sort
    for bam in results/*/*.bam; do samtools view -H --no-PG "$bam"; done >headers
    grep '^@RG' headers
    grep '^@PG' headers | grep -Eo -- '(--device|-t|--sort-memory|-T) [^ ]+' | sort -u
}

without_snakemake() {
    mkdir bin && ln -s "$(type -P true)" bin/snakemake
    PATH=$PWD/bin:$PATH
}

# accepts COMMAND ARGUMENTS...: the --help after them is reached only if they parse, and do not take it as a value.
accepts() { [[ $(wfagpu "$@" --help) == Usage:* ]] || { echo "wfagpu $* is not accepted" >&2 && false; }; }

test_the_releases_options_are_accepted() {
    local commands name letter values command value
    while read -r commands name letter values; do
        for command in ${commands//,/ }; do
            [[ $letter == . ]] || grep -Eq -- "^ *$letter, $name( |$)" <<<"$(wfagpu "$command" --help)" ||
                { echo "$letter is not $name in $command" >&2 && false; }
            [[ $values ]] || accepts "$command" "$name"
            [[ $values || $letter == . ]] || accepts "$command" "$letter"
            for value in $values; do
                accepts "$command" "$name=$value"
                [[ $letter == . ]] || accepts "$command" "$letter" "$value"
            done
        done
    done <<<"$(entries options.txt)"
}

test_the_releases_columns_are_unchanged() { still_holds columns.txt columns_of starts_with_the_same_columns; }
test_the_releases_tags_are_written() { still_holds tags.txt tags_of has_every_line; }
test_the_releases_stats_are_written() { still_holds stats.txt stats_of has_every_line; }
test_the_releases_workflow_gives_its_results() { still_holds workflow.txt results_of has_every_line; }

test_the_releases_exit_statuses_are_unchanged() {
    without_snakemake
    still_holds statuses.txt status_of diff
}

# Under each of its headings, a column must give the jobs the same commands.
test_the_releases_sheet_headings_are_read() {
    local column headings heading
    make_inputs
    without_snakemake
    workflow lambda.fa sheet.csv usual
    while read -r column headings; do
        grep -qw "$column" sheet.csv
        for heading in $headings; do
            sed "1s/\b$column\b/$heading/" sheet.csv >other.csv
            workflow lambda.fa other.csv "$heading"
            diff -r usual "$heading"
        done
    done <<<"$(entries sheet.txt)"
}

# The frozen header stands for a program that was compiled then, and today's for one that is compiled again.
test_a_program_for_the_releases_header_gives_the_same_results() {
    local include libraries
    read -ra libraries < <(sed -n 's/^Libs:.* -lwfagpu //p' "$VARIANT/wfagpu.pc")
    for include in "$RELEASE" "$TESTS/../include"; do
        "${CC:-cc}" -std=c99 -Wall -Wextra -Werror -I"$include" "$RELEASE/program.c" "$VARIANT/libwfagpu.a" "${libraries[@]}"
        ./a.out | diff "$RELEASE/program.txt" -
    done
    "${CC:-cc}" -I"$RELEASE" "$RELEASE/program.c" -L"$VARIANT" -lwfagpu
    LD_LIBRARY_PATH=$VARIANT ./a.out | diff "$RELEASE/program.txt" -
}
