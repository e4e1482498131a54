tw_sources(core_sources src/base src/space src/tree src/fire src/flock src/agent src/leaves src/world src/view)

# A file named *_avx2.c is the only kind that may use AVX2, and runs only where the CPU has it.
set(wide_sources ${core_sources})
list(FILTER wide_sources INCLUDE REGEX "_avx2\\.c$")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set_source_files_properties(${wide_sources} PROPERTIES COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
endif()

set(core_links "")
if(UNIX)
    set(core_links m pthread)
endif()
tw_add_library(tinderwild SOURCES ${core_sources} LINKS ${core_links})
