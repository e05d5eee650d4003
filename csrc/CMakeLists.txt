# Builds the C library, as enfilade::enfilade (static) and enfilade::shared. It needs no Python.
cmake_minimum_required(VERSION 3.21)

# This comes before project(), which chooses Debug on Windows.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT DEFINED ENV{CMAKE_BUILD_TYPE})
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build")
endif()

file(STRINGS version.txt version) # pyproject.toml reads it too.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS version.txt)
project(enfilade VERSION ${version} DESCRIPTION "Combat AI for games" LANGUAGES C)

include(CheckCCompilerFlag)
include(CheckCSourceCompiles)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(api/dispatch.cmake)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
option(ENFILADE_SHARED "Build the shared library too" ${has_shared_libraries})
option(ENFILADE_DISPATCH "On x86-64, add an AVX2 build of the core, chosen at run time" ON)
option(ENFILADE_AVX2 "Use only AVX2 and FMA, which the processor must then have" OFF)
option(ENFILADE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(ENFILADE_WERROR "Make warnings errors" OFF)

# These come after a game's own flags, and so undo its fast-math. setup.py has the same ones.
if(MSVC)
    set(flags /fp:precise /utf-8 /D_UCRT_NOISY_NAN)
    set(avx2_flags /arch:AVX2)
    set(force_include /FI)
    if(CMAKE_C_COMPILER_ID MATCHES Clang)
        list(APPEND flags /clang:-ffp-contract=off)
    endif()
else()
    set(flags -fno-fast-math -ffp-contract=off -fno-math-errno
        -Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers)
    set(avx2_flags -mavx2)
    set(force_include "-include ")
    # Linking with fast-math or -Ofast adds code that flushes subnormals in the whole process.
    set(link_flags -O3 -fno-fast-math -fno-unsafe-math-optimizations)
    # GCC 12 fuses the products of a rotation in spite of -ffp-contract=off, if the target can.
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        check_c_compiler_flag(-mno-fma ENFILADE_CAN_FORBID_FMA)
        if(ENFILADE_CAN_FORBID_FMA)
            list(APPEND flags -mno-fma -mno-fma4 -mno-avx512f)
        endif()
    endif()
    if(WIN32) # Clang without clang-cl's options reads the Windows SDK too.
        list(APPEND flags -D_UCRT_NOISY_NAN)
    endif()
endif()
if(ENFILADE_WERROR)
    list(APPEND flags $<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()

set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY) # The checks below need no linker.
# It comes before a game's own flags, so that -mno-simd128 there turns it off.
check_c_source_compiles("int check[__wasm__];" ENFILADE_IS_WEBASSEMBLY)
if(ENFILADE_IS_WEBASSEMBLY)
    string(PREPEND CMAKE_C_FLAGS "-msimd128 ")
endif()

check_c_source_compiles([[
#if !(defined(__x86_64__) || defined(_M_X64)) || defined(_M_ARM64EC) || defined(__AVX2__)
#error
#endif
int check;]] ENFILADE_CAN_GAIN_AVX2)
set(is_avx2_safe ON)
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # MinGW's gcc misaligns AVX registers on the stack. From binutils 2.38 on, the assembler can
    # make every move of them an unaligned one. Link-time optimisation would lose that option.
    list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move -fno-lto)
    check_c_compiler_flag(-Wa,-muse-unaligned-vector-move ENFILADE_CAN_MOVE_UNALIGNED)
    set(is_avx2_safe ${ENFILADE_CAN_MOVE_UNALIGNED})
endif()
if(ENFILADE_AVX2 AND NOT is_avx2_safe)
    message(FATAL_ERROR "With MinGW's gcc, ENFILADE_AVX2 needs binutils 2.38 or later.")
endif()

# The baseline is what every player's processor must run.
set(builds baseline)
if(ENFILADE_AVX2)
    set(baseline_flags ${avx2_flags})
elseif(ENFILADE_DISPATCH AND ENFILADE_CAN_GAIN_AVX2 AND is_avx2_safe)
    list(APPEND builds avx2)
    set(dispatch_definitions EF_CHOOSES_AT_RUN_TIME)
endif()

function(enfilade_configure target)
    target_compile_options(${target} PRIVATE ${flags})
    target_compile_definitions(${target} PRIVATE EF_VERSION="${PROJECT_VERSION}")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF UNITY_BUILD OFF
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ${has_shared_libraries})
endfunction()

file(GLOB_RECURSE core RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.c)
# Python's files are left out, and so are CMake's own, if a build's folder is in this one.
list(FILTER core EXCLUDE REGEX "^binding/|CMakeFiles/|dispatch[.]c$")

foreach(build IN LISTS builds)
    set(names "${PROJECT_BINARY_DIR}/names_${build}.h")
    enfilade_write_names(${build} "${names}")
    add_library(enfilade_${build} OBJECT ${core})
    enfilade_configure(enfilade_${build})
    target_compile_options(enfilade_${build} PRIVATE
        ${${build}_flags} "SHELL:${force_include}\"${names}\"")
    list(APPEND objects $<TARGET_OBJECTS:enfilade_${build}>)
endforeach()
enfilade_write_dispatch("${PROJECT_BINARY_DIR}/dispatch.c")

if(UNIX AND NOT APPLE)
    set(math_library -lm)
endif()

function(enfilade_add_library target type exported_name)
    add_library(${target} ${type} "${PROJECT_BINARY_DIR}/dispatch.c" ${objects})
    target_compile_definitions(${target} PRIVATE ${dispatch_definitions})
    add_library(enfilade::${exported_name} ALIAS ${target})
    enfilade_configure(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME enfilade EXPORT_NAME ${exported_name})
    target_include_directories(${target} INTERFACE
        "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
    target_link_libraries(${target} PRIVATE ${math_library})
    if(ENFILADE_INSTALL)
        install(TARGETS ${target} EXPORT enfilade INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endif()
endfunction()

enfilade_add_library(enfilade STATIC enfilade)
if(CMAKE_IMPORT_LIBRARY_SUFFIX STREQUAL .lib) # The DLL's import library is enfilade.lib.
    set_target_properties(enfilade PROPERTIES OUTPUT_NAME enfilade_static)
endif()

if(ENFILADE_SHARED)
    enfilade_add_library(enfilade_shared SHARED shared)
    target_compile_definitions(enfilade_shared PRIVATE EF_SHARED)
    target_link_options(enfilade_shared PRIVATE ${link_flags})
    # The interface only ever grows, so its number stays.
    set_target_properties(enfilade_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
    if(MINGW) # One enfilade.dll, which needs none of GCC's own.
        set_target_properties(enfilade_shared PROPERTIES PREFIX "")
        target_link_options(enfilade_shared PRIVATE $<$<C_COMPILER_ID:GNU>:-static>)
    endif()
endif()

if(ENFILADE_INSTALL)
    set(package "${CMAKE_INSTALL_LIBDIR}/cmake/enfilade")
    write_basic_package_version_file(enfilade-config-version.cmake COMPATIBILITY AnyNewerVersion)
    # The file finds its folders from its own place, so that the installation can be moved.
    set(pc_folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
    file(RELATIVE_PATH pc_to_include "${pc_folder}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    file(CONFIGURE OUTPUT enfilade.pc @ONLY CONTENT [[
Name: enfilade
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${pcfiledir}/@pc_to_include@
Libs: -L${pcfiledir}/.. -lenfilade
Libs.private: @math_library@
]])
    install(FILES include/enfilade.h TYPE INCLUDE)
    install(EXPORT enfilade NAMESPACE enfilade:: FILE enfilade-config.cmake DESTINATION ${package})
    install(FILES "${PROJECT_BINARY_DIR}/enfilade-config-version.cmake" DESTINATION ${package})
    install(FILES "${PROJECT_BINARY_DIR}/enfilade.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
