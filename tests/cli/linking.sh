# shellcheck shell=bash
# How programs link with the installed C library.

test_the_shared_library_exports_the_headers_functions_with_a_version() {
    build_example
    readelf -d example | grep -q 'NEEDED.*\[libwfagpu\.so\.0\]'
    diff <(nm -D --defined-only "my prefix/lib/libwfagpu.so.0" | awk '$2 != "A" { print $3 }' | sed 's/@@WFAGPU_[0-9.]*$/@/' | sort) \
        <(grep -Po '^(?!typedef)\w[\w *]*\b\Kwfagpu_\w+(?=\()' "$TESTS/../include/wfagpu.h" | sed 's/$/@/' | sort)
}

test_the_library_leaks_nothing() {
    build_example -fsanitize=leak
    "$BUILD/make-reads" lambda.fa ont 10 3000 1 long.fq
    example auto ref.fa r1.fq r2.fq >pairs
    example map-ont ref.fa long.fq >long
    [[ -s pairs && -s long ]]
}

test_the_static_library_maps_too() {
    build_example
    example auto ref.fa r1.fq >shared
    PKG_CONFIG_PATH="$PWD/my prefix/lib/pkgconfig" pkg-config --static --cflags --libs wfagpu >flags
    xargs "${CC:-cc}" "my prefix/share/doc/wfagpu/map_example.c" "my prefix/lib/libwfagpu.a" -Wl,--as-needed -o example <flags
    rm -r "my prefix"
    example auto ref.fa r1.fq | cmp - shared
}
