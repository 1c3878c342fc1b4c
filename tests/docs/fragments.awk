# Copies the first file, which declares what the fragments take for granted, and then makes a procedure of each
# fragment of `language` in the other files. CUDA's are whole functions already.
NR == FNR { print > out; next }

$0 == "```" language {
    inside = ++count
    if (language == "c")
        printf "void fragment_%d(void) {\n#line %d \"%s\"\n", count, FNR + 1, FILENAME > out
    else if (language == "fortran")
        printf "subroutine fragment_%d() ! %s:%d\nuse names\nimplicit none\nblock\n", count, FILENAME, FNR > out
    next
}

inside && $0 == "```" { print (language == "c" ? "}" : language == "fortran" ? "end block\nend subroutine" : "") > out; inside = 0 }
inside { print > out }
END { exit count == 0 }
