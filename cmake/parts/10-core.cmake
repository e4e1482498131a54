tw_sources(core_sources src/base src/space src/tree src/field src/fire src/flock src/agent src/burnable src/pattern
    src/leaves src/world src/view)

# A file named *_avx2.c is the only kind that may use AVX2, and runs only where the CPU has it.
set(wide_sources ${core_sources})
list(FILTER wide_sources INCLUDE REGEX "_avx2\\.c$")
set(wide_flags "")
if(APPLE)
    # One build may be for both kinds of Mac, or for the other kind.
    set(wide_flags -Xarch_x86_64 -mavx2 -Wno-unused-command-line-argument)
elseif(MSVC)
    if(CMAKE_C_COMPILER_ARCHITECTURE_ID STREQUAL x64)
        set(wide_flags /arch:AVX2)
    endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64|x64)$")
    set(wide_flags -mavx2)
endif()
set_source_files_properties(${wide_sources} PROPERTIES COMPILE_OPTIONS "${wide_flags}")

set(core_links "")
if(ANDROID)
    set(core_links m)
elseif(UNIX)
    set(core_links m pthread)
endif()
tw_add_library(tinderwild SOURCES ${core_sources} LINKS ${core_links})
