if(NOT TW_BUILD_TESTS OR NOT TARGET tinderwild-files)
    return()
endif()

find_package(Python3 3.10 COMPONENTS Interpreter)
find_program(CLANG_PROGRAM clang)
if(NOT Python3_FOUND OR NOT CLANG_PROGRAM)
    message(STATUS "The stress tests are left out: they need Python and clang to read the headers")
    return()
endif()

file(GLOB caller_inputs CONFIGURE_DEPENDS include/tinderwild/*.h bindings/generator/*.py)
set(callers ${PROJECT_BINARY_DIR}/random_callers.c)
add_custom_command(OUTPUT ${callers} DEPENDS ${caller_inputs}
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/bindings/generator/generate.py --callers ${callers})
tw_add_tests(stress tinderwild-files pthread)
target_sources(stress-random_calls PRIVATE ${callers})
