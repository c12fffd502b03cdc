# shellcheck shell=bash
# Which folders may include which. Each rule prints what breaks it, and is also tried on a planted violation.

# The engines and all that they need. They take memory and give memory, and know no file format and no option.
ENGINE_FOLDERS=(kernels src/base src/device src/engine src/pipeline)
FORMAT_HEADERS='htslib/|isa-l/|(zlib|zstd|bzlib|lzma|libdeflate)\.h'

copy_the_code() { cp -r "$TESTS"/../{include,kernels,src} .; }
sources() { find "$@" -name '*.[ch]' -o -name '*.cu' | sort; }

# Prints "FILE HEADER" for each include of the project's own, whatever #if stands around it.
includes() {
    local file header folder
    sources kernels src | xargs grep -PoH '^\s*#\s*include\s*["<]\K[^">]+' | while IFS=: read -r file header; do
        for folder in "${file%/*}/" "" src/ include/; do
            [[ -f $folder$header ]] || continue
            header=$folder$header
            [[ $header != *./* ]] || header=$(realpath --relative-to=. "$header")
            echo "$file $header"
            break
        done
    done
}

circles() { { tsort >/dev/null; } 2>&1 || true; }
file_circles() { includes | circles; }
folder_circles() { includes | sed -E 's|/[^/ ]+( \|$)|\1|g' | circles; }

upward_includes() {
    local IFS='|'
    includes | grep -E "^(${ENGINE_FOLDERS[*]})/.* src/(io|commands|cli|metrics|rna|sort|library)/" || true
}

# Asks the compiler for every header that the engines and the library reach, but for its one call that reads a file.
# -MG lets CUDA's headers be missing.
format_headers() {
    local file
    for file in $(sources "${ENGINE_FOLDERS[@]}" src/library | grep '\.c$' | grep -vx src/library/reference_path.c); do
        "${CC:-cc}" -std=c11 -D_GNU_SOURCE -I. -Isrc -Iinclude -M -MG "$file" >headers
        grep -Eo "$FORMAT_HEADERS" headers | sort -u | sed "s|^|$file |" || true
    done
    sources "${ENGINE_FOLDERS[@]}" src/library | xargs grep -EH "^\s*#\s*include.*($FORMAT_HEADERS)" || true
}

# The pattern finds each string literal, and passes over comments and character constants.
flags_in_strings() {
    local string='(?s)(/\*.*?\*/|//[^\n]*|\x27(\\.|[^\x27\\])*\x27)(*SKIP)(*F)|"(\\.|[^"\\])*"'
    sources "${ENGINE_FOLDERS[@]}" | xargs grep -PzoH "$string" | tr '\n\0' ' \n' |
        grep -E -- '--[A-Za-z]|["`( ]-[A-Za-z][^A-Za-z0-9]' || true
}

# holds RULE
holds() { equal "$("$1")" ""; }

# catches RULE FILE LINE: the rule must object once the line is added to the file.
catches() {
    echo "$3" >>"$2"
    [[ $("$1") ]] || { echo "$1 missed $3 in $2" >&2 && false; }
    rm "$2"
}

test_no_files_include_each_other_in_a_circle() {
    copy_the_code
    holds file_circles
    echo '#include "base/planted.h"' >src/base/other.h
    catches file_circles src/base/planted.h '#include "other.h"'
}

test_no_folders_include_each_other_in_a_circle() {
    copy_the_code
    holds folder_circles
    catches folder_circles src/base/planted.c '#include "device/device.h"'
}

test_the_engines_include_nothing_above_them() {
    copy_the_code
    holds upward_includes
    touch src/io/planted.h
    catches upward_includes src/engine/map/planted.c '#include "io/planted.h"'
    catches upward_includes kernels/core/planted.h '#include "../../src/io/planted.h"'
}

test_the_engines_compile_without_htslib_or_a_compression_library() {
    copy_the_code
    holds format_headers
    echo '#include <htslib/sam.h>' >src/io/planted.h
    catches format_headers src/library/planted.c '#include "io/planted.h"'
}

test_the_engines_messages_name_no_option() {
    copy_the_code
    holds flags_in_strings
    catches flags_in_strings src/device/planted.c 'const char *advice = "raise --gpu-memory";'
    catches flags_in_strings src/engine/map/planted.c "char quote = '\"', *advice = \"lower -K\";"
}
