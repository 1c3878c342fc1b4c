# cmake -DROOT=<folder> -DFILES=<paths in it, with commas> -DOUTPUT=<file.c> -P Embed.cmake
# Writes the tables of decomp/compile/sources.h.
string(REPLACE "," ";" files "${FILES}")
list(LENGTH files count)
foreach(file IN LISTS files)
    file(READ ${ROOT}/${file} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(MAKE_C_IDENTIFIER ${file} variable)
    string(REGEX REPLACE "^(include|decomp/compile/standard)/" "" name ${file})
    string(APPEND arrays "static const unsigned char ${variable}[] = {${bytes}0};\n")
    string(APPEND names "\"${name}\",")
    string(APPEND texts "(const char *)${variable},")
endforeach()
string(SHA256 digest "${arrays}")
file(WRITE ${OUTPUT} "#include \"decomp/compile/sources.h\"
${arrays}const char *const source_names[] = {${names}};
const char *const source_texts[] = {${texts}};
const int source_count = ${count};
const char source_digest[] = \"${digest}\";
")
