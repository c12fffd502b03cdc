# Draws the table of rates as an SVG bar chart. It has no background, and its mid tones show on white and on black.
BEGIN {
    FS = " *[|] *"
    GREY = "#78818b"
    BLUE = "#2f81f7"
    WIDTH = 720; LEFT = 290; LONGEST = 370; TOP = 34; PITCH = 28; THICKNESS = 18
}

$3 + 0 > 0 {
    label[++bars] = $2
    rate[bars] = $3
    if ($3 + 0 > most) most = $3 + 0
}

# The write rate is a ceiling rather than a mapper, so its bar is hollow.
function paint(name) {
    if (name ~ /^Plain write/) return "fill=\"none\" stroke=\"" GREY "\""
    return "fill=\"" (name ~ /^wfagpu/ ? BLUE : GREY) "\""
}

function draw_bar(i,    y, width) {
    y = TOP + (i - 1) * PITCH
    width = LONGEST * rate[i] / most
    printf "  <text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", LEFT - 10, y + 14, label[i]
    printf "  <rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\" %s/>\n", LEFT, y, width, THICKNESS, paint(label[i])
    printf "  <text x=\"%.1f\" y=\"%d\">%s</text>\n", LEFT + width + 8, y + 14, rate[i]
}

END {
    height = TOP + bars * PITCH
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\"", WIDTH, height, WIDTH, height
    printf " role=\"img\" font-family=\"sans-serif\" font-size=\"14\" fill=\"%s\">\n", GREY
    print "  <title>Mapping speed</title>"
    printf "  <text x=\"%d\" y=\"18\" font-weight=\"bold\">Million reads a second, 2 x 150, synthetic genome</text>\n", LEFT
    for (i = 1; i <= bars; i++) draw_bar(i)
    print "</svg>"
}
