# shellcheck shell=bash
# What `make install` and `make dist` give.

SCRIPTS=$TESTS/../scripts

install_here() { "$SCRIPTS/install" "$BUILD" "$PWD/my prefix"; }

unpack_here() {
    "$SCRIPTS/dist" "$BUILD" .
    tar -xzf wfagpu-*.tar.gz
    mv wfagpu-*/ "my prefix"
}

# works_as_the_product PROGRAM
works_as_the_product() {
    local command
    "$BUILD/make-pairs" lambda.fa 20 200 0.05 1 | xz >pairs.seq.xz
    bases NC_001416.1:101-120 | zstd >pattern.zst
    gzip <r1.fq >r1.fq.gz
    bzip2 <r2.fq >r2.fq.bz2
    for command in "align ref.fa r1.fq.gz r2.fq.bz2 --format bam" "align ref.fa r1.fq --format cram" \
        "pairs pairs.seq.xz --format sam" "search pattern.zst ref.fa --format sam"; do
        # shellcheck disable=SC2086 # a command is a list of words
        "$1" $command --device cpu | samtools view -T ref.fa >got
        # shellcheck disable=SC2086
        "$BUILD/wfagpu" $command --device cpu | samtools view -T ref.fa | cmp - got
        [[ -s got ]]
    done
}

the_example_builds() {
    PKG_CONFIG_PATH="$PWD/my prefix/lib/pkgconfig" pkg-config --cflags --libs wfagpu >flags
    xargs "${CC:-cc}" -std=c99 -Wall -Wextra -Werror "my prefix/share/doc/wfagpu/example.c" <flags
    equal "$(./a.out | tr '\n' ';')" "penalty 4, CIGAR 3=1X3=;penalty 12, CIGAR 3=3D3=;pattern 0 at 0, strand +;pattern 1 at 3, strand -;"
}

# typed KEYS: prints the words on the line after the keys are typed into a bash that has only the installed completion.
typed() {
    printf '%s\n' '. /usr/share/bash-completion/bash_completion' "$1"$'\001printf "[%s]" ' |
        PATH="$PWD/my prefix/bin:$PATH" XDG_DATA_DIRS="$PWD/my prefix/share" HOME=$PWD INPUTRC=/dev/null TERM=dumb \
            setsid -w bash --norc -i 2>terminal
}

# offered WORDS: prints every completion of the words, sorted. Escape and * insert every completion.
offered() { typed "wfagpu $1"$'\e*' | tr -d ']' | tr '[' '\n' | tail -n +$(($(wc -w <<<"$1.") + 2)) | sort | xargs; }

test_the_installed_program_works() {
    install_here
    works_as_the_product "my prefix/bin/wfagpu"
    diff -r -x __pycache__ "$SCRIPTS/workflow" "my prefix/share/wfagpu/workflow"
}

test_make_install_stages_a_tree_that_everyone_can_read() {
    umask 077
    MAKEFLAGS='' make -C "$TESTS/.." --assume-old=all install BUILD="$(realpath --relative-to="$TESTS/.." "$BUILD")" \
        DESTDIR="$PWD/a stage" PREFIX="/opt/my prefix"
    "a stage/opt/my prefix/bin/wfagpu" --version
    equal "$(find "a stage" -type l -printf '%f %l\n' | sort | xargs)" \
        "bwa ../../bin/wfagpu bwa-mem2 ../../bin/wfagpu libwfagpu.so libwfagpu.so.0 minimap2 ../../bin/wfagpu"
    equal "$(find "a stage" ! -type l ! -perm 755 ! \( -type f -perm 644 \))" ""
}

test_the_example_builds_against_the_installed_library() {
    install_here
    the_example_builds
    equal "$(nm -g --defined-only "my prefix/lib/libwfagpu.a" | awk 'NF == 3 && $3 !~ /^wfagpu_/')" ""
}

test_the_installed_manual_has_no_broken_link() {
    install_here
    cd "my prefix/share/doc/wfagpu" || return
    grep -Poh '\]\(\K[^):#]+(?=[)#])' ./*.md | xargs ls -d >found
}

test_the_man_page_says_all_that_help_does() {
    local command page="my prefix/share/man/man1/wfagpu.1"
    install_here
    equal "$(groff -man -ww -Tutf8 -z "$page" 2>&1)$(groff -man -ww -Tps -z "$page" 2>&1)" ""
    groff -man -Tutf8 -P-cbou "$page" | tr -d ' \n' >shown
    for command in "" align pairs search bwa minimap2 devices; do
        "$BUILD/wfagpu" ${command:+"$command"} --help | sed -E 's/^Usage://; s/^([A-Z][a-z]+):$/\1/' | tr -d ' \n' >said
        grep -qFf said shown
    done
}

test_completion_of_commands_and_options() {
    local command
    install_here
    equal "$(offered '')" "--help --version align bwa devices minimap2 pairs search"
    equal "$(offered 'bwa ')" mem
    equal "$(typed $'wfagpu al\t--mark\tref.fa --interl\t')" "[wfagpu][align][--mark-duplicates][ref.fa][--interleaved]"
    for command in align pairs search "bwa mem" minimap2 devices; do
        equal "$(offered "$command -")" "$("$BUILD/wfagpu" "${command% *}" --help | sed '/^Ignored:/,$d' | cut -c 1-28 | grep -E '^  (-|    --)' | grep -Po ' \K-[^ ,[]+' | sort | xargs)"
    done
}

test_completion_of_choices() {
    install_here
    equal "$(offered 'align --format ')" "bam cram paf sam"
    equal "$(offered 'pairs --format ')" "bam paf pretty sam tsv wfa"
    equal "$(offered 'search --format ')" "bam bed sam"
    equal "$(offered 'align --device ')" "auto cpu gpu"
    equal "$(offered 'align -x ')" \
        "ancient asm10 asm20 asm5 auto lr:hq map-hifi map-ont map-pb mirna splice splice:hq splice:sr sr"
    equal "$(offered 'align -ax map-')" "map-hifi map-ont map-pb"
    equal "$(offered 'pairs --mode ')" "extend global infix overlap"
    equal "$(offered 'pairs --launch ')" "child cooperative host"
    equal "$(offered 'search --as ')" "auto bytes nucleotides protein sequence text"
    equal "$(typed $'wfagpu align --preset lr:\t--format=c\t--device lam\t')" "[wfagpu][align][--preset][lr:hq][--format=cram][--device][lam]"
}

test_completion_of_file_names() {
    install_here
    touch "our reads.fq"
    equal "$(typed $'wfagpu align --sort lam\tour\\ r\t-o "ou\t--stats=ou\t')" \
        "[wfagpu][align][--sort][lambda.fa][our reads.fq][-o][our reads.fq][--stats=our reads.fq]"
}

test_the_tarball_works_anywhere_with_only_glibc() {
    unpack_here
    ln -s "my prefix/bin/wfagpu" link
    works_as_the_product ./link
    LD_TRACE_LOADED_OBJECTS=1 ./link >loaded
    equal "$(grep -Ev '^\s(linux-vdso|lib(c|m|dl|pthread|rt)\.so|/.*/ld-linux)' loaded | grep -vF "=> $(pwd -P)/my prefix/")" ""
    "my prefix/libexec/wfagpu/minimap2" --version
    LD_TRACE_LOADED_OBJECTS=1 "my prefix/libexec/wfagpu/bwa" | cut -d '(' -f 1 | cmp - <(cut -d '(' -f 1 loaded)
    the_example_builds
    equal "$(grep -- '-L/' "my prefix/lib/pkgconfig/wfagpu.pc")" ""
}

test_the_tarball_has_the_installed_files_and_the_notices() {
    local package
    unpack_here
    "$SCRIPTS/install" "$BUILD" installed
    diff <(find installed ! -name 'libwfagpu.so*' -printf '%P %m\n' | sort) \
        <(find "my prefix" -printf '%P %m\n' | grep -Ev 'third-party|^lib/wfagpu' | sort)
    for package in libhts-dev libhtscodecs-dev libdeflate-dev zlib1g-dev libzstd-dev libbz2-dev liblzma-dev; do
        cmp "/usr/share/doc/$package/copyright" "my prefix/share/doc/wfagpu/third-party/$package.txt"
    done
}

test_no_tarball_is_made_with_another_dependency_or_without_a_notice() {
    mkdir other
    ln -s "$BUILD"/{wfagpu,libwfagpu.a,wfagpu.pc} other
    cp "$BUILD"/portable-wfagpu{,.inputs} other
    touch libstray.a
    echo "$PWD/libstray.a" >>other/portable-wfagpu.inputs
    equal "$("$SCRIPTS/dist" other . 2>&1 || echo refused)" "No tarball was made: found no copyright notice for $PWD/libstray.a"$'\nrefused'

    cp "$BUILD/portable-wfagpu.inputs" other
    equal "$("$SCRIPTS/dist" other . other 2.2.5 2>&1 | sed 's/glibc [0-9.]*,/glibc N,/' || echo refused)" \
        $'No tarball was made: it would need glibc N, not 2.2.5\nrefused'

    echo 'int main(void) {}' | "${CC:-cc}" -x c -o other/portable-wfagpu - -Wl,-rpath,/opt/lib
    equal "$("$SCRIPTS/dist" other . 2>&1 || echo refused)" $'No tarball was made: wfagpu looks for its libraries in \'/opt/lib\'\nrefused'

    echo 'int main(void) {}' | "${CC:-cc}" -x c -o other/portable-wfagpu - -Wl,--no-as-needed -lz
    equal "$("$SCRIPTS/dist" other . 2>&1 || echo refused)" $'No tarball was made: wfagpu needs libz.so.1 from the system\nrefused'
    equal "$(find . -name '*.tar.gz')" ""
}
