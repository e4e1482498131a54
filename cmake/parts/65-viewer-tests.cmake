if(NOT TW_BUILD_TESTS OR NOT TARGET tinderwild-view)
    return()
endif()

tw_add_tests(viewer viewer-gpu tinderwild-files PNG::PNG GIF::GIF)
tw_embed_shaders(test-viewer-support
    ${PROJECT_SOURCE_DIR}/tests/viewer/probe.comp ${PROJECT_SOURCE_DIR}/tests/viewer/probe.comp.hlsl)
add_dependencies(test-viewer-support tinderwild-view)
