# cmake -DINPUT=<file> -DOUTPUT=<file.c> -DNAME=<name> -P Embed.cmake
# Writes the file's text as the string <name>.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "const unsigned char ${NAME}[] = {${bytes}0};\n")
