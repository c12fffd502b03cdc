# Draws the table under "Mapping rates" as an SVG bar chart:
#
#     awk -f bench/speed-chart.awk docs/performance.md >docs/speed.svg
#
# Each unit gets a panel with a scale of its own. The chart has no background, and its mid tones show on white and on black.
BEGIN {
    FS = " *[|] *"
    GREY = "#78818b"
    BLUE = "#2f81f7"
    WIDTH = 800; LEFT = 410; LONGEST = 340; PITCH = 24; THICKNESS = 16

    # The table uses the workloads' short names, which the chart's readers have not met.
    PLAIN["^hard, 2 x 150"] = "2 x 150, with satellites and absent sequence"
    PLAIN["^big, 2 x 150"] = "2 x 150, from an easy genome"
    PLAIN["^big, HiFi"] = "HiFi, from an easy genome"
    PLAIN["^big, ONT"] = "Nanopore, from an easy genome"
    PLAIN["^Random bases"] = "2 x 150, random bases"
    PLAIN["^Real, 2 x 250"] = "Real 2 x 250, mostly absent from the reference"
    PLAIN["^RNA, 2 x 100"] = "RNA-seq 2 x 100, with an annotation"
    PLAIN["^cDNA"] = "cDNA, with an annotation"
}

/^#/ { in_section = $0 == "## Mapping rates" }

in_section && $5 ~ /^[0-9.]+ (M reads|Gbp)\/s$/ {
    label[++bars] = plain_name($2)
    rate[bars] = substr($5, 1, index($5, " ") - 1)
    unit[bars] = substr($5, index($5, " ") + 1)
    if (rate[bars] + 0 > most[unit[bars]]) most[unit[bars]] = rate[bars] + 0
}

function plain_name(name,    pattern) {
    for (pattern in PLAIN) if (name ~ pattern) return PLAIN[pattern]
    return name
}

function draw_text(x, attributes, text) {
    body = body sprintf("  <text x=\"%.1f\" y=\"%d\"%s>%s</text>\n", x, y + 13, attributes, text)
}

function draw_bar(i,    width) {
    width = LONGEST * rate[i] / most[unit[i]]
    draw_text(LEFT - 10, " text-anchor=\"end\"", label[i])
    body = body sprintf("  <rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
        LEFT, y, width, THICKNESS, label[i] ~ /^Real/ ? BLUE : GREY)
    draw_text(LEFT + width + 8, "", rate[i])
    y += PITCH
}

function draw_panel(title, its_unit,    i) {
    draw_text(LEFT, " font-weight=\"bold\"", title)
    y += PITCH
    for (i = 1; i <= bars; i++) if (unit[i] == its_unit) draw_bar(i)
    y += PITCH / 2
}

END {
    y = 4
    draw_panel("Short reads: million reads a second", "M reads/s")
    draw_panel("Long reads: Gbp a second", "Gbp/s")
    draw_text(WIDTH / 2, " text-anchor=\"middle\" font-size=\"12\"",
        "Blue: real reads. Grey: simulated. One H200, a synthetic 3 Gbp reference, start left out, output discarded.")
    y += PITCH
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\"", WIDTH, y, WIDTH, y
    printf " role=\"img\" font-family=\"sans-serif\" font-size=\"14\" fill=\"%s\">\n", GREY
    printf "  <title>Mapping rates</title>\n%s</svg>\n", body
}
