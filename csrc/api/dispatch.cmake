# Lets one library hold the core twice, built for different instructions, under any compiler.

# Writes a header that gives every name of the core a suffix, so that two builds link together.
function(enfilade_write_names build header)
    file(GLOB_RECURSE sources "${CMAKE_CURRENT_SOURCE_DIR}/*.[ch]")
    list(FILTER sources EXCLUDE REGEX "/names_[a-z0-9]+[.]h$|/dispatch[.]c$") # What this file wrote.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
    foreach(source IN LISTS sources)
        file(READ "${source}" text)
        string(REGEX MATCHALL "ef_[a-z0-9_]+|enf_[a-z0-9_]+\\(" names "${text}")
        string(REGEX MATCHALL "#define ef_[a-z0-9_]+" macros "${text}")
        list(APPEND all_names ${names})
        list(APPEND all_macros ${macros})
    endforeach()
    list(TRANSFORM all_names REPLACE "\\(" "")
    list(TRANSFORM all_macros REPLACE "#define " "")
    list(REMOVE_DUPLICATES all_names)
    list(REMOVE_ITEM all_names ${all_macros})
    list(SORT all_names)
    list(TRANSFORM all_names REPLACE ".+" "#define \\0 \\0_${build}")
    list(JOIN all_names "\n" lines)
    file(CONFIGURE OUTPUT "${header}" CONTENT "${lines}\n#include \"api/allocator.h\"\n")
endfunction()

# Writes the public functions, which choose between the builds.
function(enfilade_write_dispatch source)
    file(READ include/enfilade.h text)
    string(REGEX MATCHALL "\nENF_API [^;]+" declarations "${text}")
    foreach(declaration IN LISTS declarations)
        string(REGEX MATCH "ENF_API ([^(]*[ *\n])(enf_[a-z0-9_]+)(\\(.*\\))" _ "${declaration}")
        set(result "${CMAKE_MATCH_1}")
        set(name "${CMAKE_MATCH_2}")
        set(parameters "${CMAKE_MATCH_3}")
        string(REGEX REPLACE "[^(,]*[ *]([a-z0-9_]+[,)])|void(\\))" "\\1\\2" arguments "${parameters}")
        set(call "CHOOSE(${name})${arguments}")
        if(NOT result STREQUAL "void ")
            set(call "return ${call}")
        endif()
        string(APPEND functions
            "${result}${name}_baseline${parameters};\n${result}${name}_avx2${parameters};\n"
            "${result}${name}${parameters} {\n    ${call};\n}\n\n")
    endforeach()
    configure_file(api/dispatch.c.in "${source}" @ONLY)
endfunction()
