# cmake -DINPUT=<file> -DOUTPUT=<file.c> -DNAME=<name> -P Embed.cmake
# Writes the file's bytes as the array <name>, and their number as <name>_bytes.
file(READ ${INPUT} digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
file(WRITE ${OUTPUT} "#include <stddef.h>
_Alignas(16) const unsigned char ${NAME}[] = {${bytes}};
const size_t ${NAME}_bytes = sizeof ${NAME};
")
