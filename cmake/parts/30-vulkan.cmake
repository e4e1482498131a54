if(NOT TW_BUILD_VULKAN)
    return()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/shaders.cmake)
find_package(Vulkan QUIET)
if(NOT Vulkan_FOUND OR NOT TW_GLSLC)
    message(STATUS "Skipping tinderwild-vulkan: it needs Vulkan and glslc")
    return()
endif()

tw_sources(vulkan_sources src/vulkan)
tw_add_library(tinderwild-vulkan SOURCES ${vulkan_sources} USES tinderwild LINKS $<$<BOOL:${UNIX}>:m>)
target_link_libraries(tinderwild-vulkan PUBLIC Vulkan::Vulkan)
file(GLOB vulkan_kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/vulkan/kernels/*.comp)
tw_embed_shaders(tinderwild-vulkan ${vulkan_kernels})

if(TW_BUILD_SHARED)
    target_link_libraries(tinderwild-vulkan-shared PUBLIC Vulkan::Vulkan)
    # Windows compiles the sources again, and needs the embedded kernels for that.
    add_dependencies(tinderwild-vulkan-shared tinderwild-vulkan)
    target_include_directories(tinderwild-vulkan-shared PRIVATE
        $<TARGET_PROPERTY:tinderwild-vulkan,INCLUDE_DIRECTORIES>)
endif()
