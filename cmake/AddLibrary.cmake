# penna_add_library(): how a folder declares a library that users link.
include(GNUInstallDirs)

# Whether an archive's objects can be merged into one, with every name but the public ones made local.
execute_process(COMMAND ${CMAKE_LINKER} --help OUTPUT_VARIABLE linker_help ERROR_QUIET)
set(penna_can_seal FALSE)
if(linker_help MATCHES "--force-group-allocation" AND CMAKE_OBJCOPY AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION
   AND NOT CMAKE_C_FLAGS MATCHES "-flto")
    set(penna_can_seal TRUE)
endif()

# Fills an archive from an object library, so that no name inside it can clash with one of the solver's.
function(penna_fill_archive archive objects exports)
    set(sealed ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/${archive}.o)
    if(NOT penna_can_seal)
        target_sources(${archive} PRIVATE $<TARGET_OBJECTS:${objects}>)
        return()
    endif()
    add_custom_command(OUTPUT ${sealed} DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
        COMMAND ${CMAKE_COMMAND} -E make_directory ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>
        COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${sealed} $<TARGET_OBJECTS:${objects}>
        COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=${exports} ${sealed}
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${archive} PRIVATE ${sealed})
    set_target_properties(${archive} PROPERTIES LINKER_LANGUAGE C)
endfunction()

# The sources of a C library go into <target>_objects.
function(penna_compile_c target archive exports)
    set(objects ${target}_objects)
    add_library(${objects} OBJECT ${ARGN})
    set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    penna_warn(${objects})
    penna_fill_archive(${archive} ${objects} ${exports})
    if(BUILD_SHARED_LIBS)
        set(map ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
        file(CONFIGURE OUTPUT ${map} CONTENT "{ global: ${exports}; local: *; };\n")
        target_link_libraries(${target} PRIVATE ${objects})
        target_link_options(${target} PRIVATE LINKER:--version-script=${map})
    endif()
endfunction()

# Those of a Fortran library go into the target itself: Ninja does not follow modules through an object library.
function(penna_compile_fortran target archive modules)
    target_sources(${target} PRIVATE ${ARGN} ${PROJECT_SOURCE_DIR}/support/flag.c ${PROJECT_SOURCE_DIR}/support/fortran.c)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                               Fortran_MODULE_DIRECTORY ${modules})
    penna_warn(${target})
    if(BUILD_SHARED_LIBS)
        target_sources(${archive} PRIVATE $<TARGET_OBJECTS:${target}>)
        set_target_properties(${archive} PROPERTIES LINKER_LANGUAGE Fortran)
        add_dependencies(${archive} ${target})
    endif()
endfunction()

# penna_add_library(<target> EXPORT_NAME <name> OUTPUT_NAME <name> PKG_CONFIG <name> DESCRIPTION <text>
#                   (EXPORTS <pattern> | FORTRAN) [SOURCES <file>...] [HEADERS <file>...]
#                   [USES <target>...] [SUBFOLDER <name>])
#
# Makes <target>, which is shared unless BUILD_SHARED_LIBS is off, and <target>_static, with the aliases
# penna::<name> and penna::<name>_static. Install.cmake installs both, with a pkg-config file.
#
#   EXPORT_NAME   the name after penna::
#   OUTPUT_NAME   the name after -l
#   PKG_CONFIG    the name of the .pc file, and DESCRIPTION its one line
#   EXPORTS       for C: the names that programs may see, such as penna_*. The sources go into
#                 <target>_objects, which is where definitions and other packages' libraries are added
#   FORTRAN       the sources, C ones too, go into <target>, and every module that they make is installed
#   HEADERS       installed, and their folder is on the include path of whatever links the library
#   USES          other libraries of this function's making, which programs then link too
#   SUBFOLDER     a folder of its own under lib/ and include/, for names that another package has too
function(penna_add_library target)
    cmake_parse_arguments(PARSE_ARGV 1 arg FORTRAN "EXPORT_NAME;OUTPUT_NAME;PKG_CONFIG;DESCRIPTION;EXPORTS;SUBFOLDER"
                          "SOURCES;HEADERS;USES")
    set(static ${target}_static)
    set(static_uses ${arg_USES})
    list(TRANSFORM static_uses APPEND _static)
    add_library(${target})
    if(BUILD_SHARED_LIBS)
        set(archive ${static})
        add_library(${static} STATIC)
        target_link_libraries(${static} INTERFACE ${static_uses})
        if(NOT PENNA_INSTALL)
            set_target_properties(${static} PROPERTIES EXCLUDE_FROM_ALL ON)
        endif()
    else()
        set(archive ${target})
        add_library(${static} INTERFACE)
        target_link_libraries(${static} INTERFACE ${target})
    endif()
    add_library(penna::${arg_EXPORT_NAME} ALIAS ${target})
    add_library(penna::${arg_EXPORT_NAME}_static ALIAS ${static})
    target_link_libraries(${target} PUBLIC ${arg_USES})

    set(headers "")
    set(includes "")
    foreach(header ${arg_HEADERS})
        cmake_path(ABSOLUTE_PATH header NORMALIZE)
        cmake_path(GET header PARENT_PATH folder)
        list(APPEND headers ${header})
        list(APPEND includes ${folder})
    endforeach()
    set(include_folder ${arg_SUBFOLDER})
    if(arg_FORTRAN)
        set(modules ${PROJECT_BINARY_DIR}/modules/${arg_PKG_CONFIG})
        set(include_folder ${arg_PKG_CONFIG}) # pkg-config drops -I/usr/include, where Fortran does not look
        set(mpi penna_mpi_fortran)
        set(abi ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}) # a new member or optional argument changes it
        file(MAKE_DIRECTORY ${modules})
        list(APPEND includes ${modules})
        penna_compile_fortran(${target} ${archive} ${modules} ${arg_SOURCES})
    else()
        set(modules "")
        set(mpi penna_mpi)
        set(abi ${PROJECT_VERSION_MAJOR})
        penna_compile_c(${target} ${archive} ${arg_EXPORTS} ${arg_SOURCES})
        target_include_directories(${target}_objects PUBLIC ${includes})
        target_link_libraries(${target}_objects PUBLIC ${arg_USES} penna_mpi)
    endif()

    cmake_path(APPEND CMAKE_INSTALL_LIBDIR ${arg_SUBFOLDER} OUTPUT_VARIABLE libdir)
    cmake_path(APPEND CMAKE_INSTALL_INCLUDEDIR ${include_folder} OUTPUT_VARIABLE includedir)
    foreach(each ${target} ${static})
        target_include_directories(${each} INTERFACE "$<BUILD_INTERFACE:${includes}>"
                                                     $<INSTALL_INTERFACE:${includedir}>)
        target_link_libraries(${each} INTERFACE ${mpi})
    endforeach()
    set_target_properties(${target} ${archive} PROPERTIES OUTPUT_NAME ${arg_OUTPUT_NAME})
    set_target_properties(${static} PROPERTIES EXPORT_NAME ${arg_EXPORT_NAME}_static)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${arg_EXPORT_NAME}
        VERSION ${PROJECT_VERSION} SOVERSION ${abi}
        penna_archive ${archive} penna_uses "${arg_USES}" penna_headers "${headers}" penna_modules "${modules}"
        penna_libdir ${libdir} penna_includedir ${includedir}
        penna_pkg_config ${arg_PKG_CONFIG} penna_description "${arg_DESCRIPTION}")
    set_property(GLOBAL APPEND PROPERTY penna_libraries ${target})
endfunction()
