# The program with which scripts/check-abi lists the journaled calls.
if(NOT TW_BUILD_TESTS)
    return()
endif()

add_executable(abi-calls tests/abi/list_calls.c)
tw_configure(abi-calls LOOSE)
target_include_directories(abi-calls PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(abi-calls PRIVATE tinderwild)
set_target_properties(abi-calls PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
