# Prints how many primary records a SAM has, how many of them are mapped, and how many properly paired.
function has(bit) { return int($2 / bit) % 2 }

!/^@/ && !has(256) && !has(2048) {
    reads++
    mapped += !has(4)
    proper += has(2) && !has(4)
}
END { printf "%d %d %d\n", reads, mapped, proper }
