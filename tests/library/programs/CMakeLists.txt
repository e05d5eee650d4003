# A game's project. It finds the installed package, or with HOW takes the library's source.
cmake_minimum_required(VERSION 3.21)
project(game C CXX)

if(HOW STREQUAL add_subdirectory)
    add_subdirectory("${CHECKOUT}/csrc" enfilade)
elseif(HOW STREQUAL FetchContent)
    include(FetchContent)
    FetchContent_Declare(enfilade SOURCE_DIR "${CHECKOUT}" SOURCE_SUBDIR csrc)
    FetchContent_MakeAvailable(enfilade)
else()
    find_package(enfilade 0.1 REQUIRED)
endif()

add_executable(fight_c fight.c)
add_executable(fight_cpp fight.cpp)
target_link_libraries(fight_c enfilade::enfilade)
target_link_libraries(fight_cpp enfilade::shared)
foreach(program fight_c fight_cpp)
    target_compile_options(${program} PRIVATE -Wall -Wextra -pedantic -Werror)
    # An imported header would otherwise count as the system's, and be spared the warnings.
    set_target_properties(${program} PROPERTIES NO_SYSTEM_FROM_IMPORTED ON
        C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF)
endforeach()
