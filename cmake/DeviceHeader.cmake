# Makes penna_device_detail.cuh, which is the headers of Penna's own kernels joined in one namespace, so that no name
# of theirs meets one of the solver's.

# Appends a header to `joined`, after those that it includes, and their system headers to `system`.
function(penna_join header)
    if(header IN_LIST visited)
        return()
    endif()
    list(APPEND visited ${header})
    file(READ ${PROJECT_SOURCE_DIR}/${header} text)
    string(REGEX MATCHALL "#include [\"<][^\">]*[\">]" lines "${text}")
    foreach(line IN LISTS lines)
        if(line MATCHES "\"(.*)\"")
            penna_join(${CMAKE_MATCH_1})
        else()
            list(APPEND system "${line}\n")
        endif()
    endforeach()
    string(REGEX REPLACE "#include [^\n]*\n" "" text "${text}")
    string(REGEX REPLACE "#(ifndef|define) ([A-Z_]*_(H|CUH))\n" "#\\1 PENNA_DETAIL_\\2\n" text "${text}")
    string(REPLACE "#ifdef __cplusplus" "#if 0" text "${text}")
    string(REPLACE "\nnamespace\n{" "\ninline namespace shared_code\n{" text "${text}")
    string(APPEND joined "\n${text}")
    return(PROPAGATE visited system joined)
endfunction()

# A kernel and the library share structs and a protocol, so each checks this digest of the other's. Comments and
# white space do not count.
function(penna_digest result)
    string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/|//[^\n]*|[ \n]+" "" code "${joined}")
    file(STRINGS ${PROJECT_SOURCE_DIR}/include/penna.h limits REGEX "PENNA_MAX_FIELDS = ")
    string(SHA256 digest "${limits}${code}")
    string(SUBSTRING ${digest} 0 16 digest)
    set(${result} 0x${digest}U PARENT_SCOPE)
endfunction()

# Sets `hide` and `restore` to the lines that keep the solver's macros apart from the names in capitals.
function(penna_guard_macros)
    string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/|//[^\n]*" "" code "${joined}")
    string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*" names "${code}")
    list(FILTER names INCLUDE REGEX "^[A-Z][A-Z0-9_]*$")
    list(FILTER names EXCLUDE REGEX "^(PENNA_|U?INT[0-9]*_|NULL$|NAN$|INFINITY$)")
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
        string(APPEND hide "#pragma push_macro(\"${name}\")\n#undef ${name}\n")
        string(APPEND restore "#undef ${name}\n#pragma pop_macro(\"${name}\")\n")
    endforeach()
    return(PROPAGATE hide restore)
endfunction()

set(penna_device_detail ${PROJECT_BINARY_DIR}/include/penna_device_detail.cuh)
block(PROPAGATE penna_window_layout penna_kernel_layout)
    foreach(variable visited system joined hide restore)
        set(${variable} "")
    endforeach()
    penna_join(pgas/device/peer.cuh)
    penna_digest(penna_window_layout)
    penna_join(decomp/backends/pgas/whole_exchange.cuh)
    penna_digest(penna_kernel_layout)
    penna_guard_macros()
    list(REMOVE_DUPLICATES system)
    list(JOIN system "" system)
    file(CONFIGURE OUTPUT ${penna_device_detail} @ONLY CONTENT [[
/* Generated, for penna_device.cuh alone. Nothing here is public. */
#pragma once

@system@
@hide@
#define PENNA_DEVICE_LAYOUT layout_@penna_kernel_layout@

namespace penna
{
inline namespace PENNA_DEVICE_LAYOUT
{
namespace detail
{

constexpr uint64_t window_layout = @penna_window_layout@;
constexpr uint64_t layout = @penna_kernel_layout@;
@joined@
} // namespace detail
} // namespace PENNA_DEVICE_LAYOUT
} // namespace penna

@restore@]])
    list(TRANSFORM visited PREPEND ${PROJECT_SOURCE_DIR}/)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${visited})
endblock()
