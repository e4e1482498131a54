# Writes hlsl/NAME.hlsl from each NAME.glsl beside this script, or with -DCHECK=ON fails if one is stale:
#
#     cmake [-DCHECK=ON] -P shaders/make_hlsl.cmake
#
# The includes keep to what both languages share, so renaming words is enough, and names and comments survive. The tests
# run both versions and compare the results.
cmake_minimum_required(VERSION 3.21)

set(glsl_words vec2 vec3 vec4 mix fract)
set(hlsl_words float2 float3 float4 lerp frac)

file(GLOB sources ${CMAKE_CURRENT_LIST_DIR}/*.glsl)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    set(output ${CMAKE_CURRENT_LIST_DIR}/hlsl/${name}.hlsl)
    file(READ ${source} text)
    foreach(from to IN ZIP_LISTS glsl_words hlsl_words)
        # Twice, because neighbors such as "mix(vec3" or "mix(mix" share the character between them.
        foreach(pass 1 2)
            string(REGEX REPLACE "([^A-Za-z0-9_])${from}([^A-Za-z0-9_])" "\\1${to}\\2" text "${text}")
        endforeach()
    endforeach()
    string(PREPEND text "// Generated from ${name}.glsl by make_hlsl.cmake. Do not edit.\n")

    set(present "")
    if(EXISTS ${output})
        file(READ ${output} present)
    endif()
    if(NOT CHECK)
        file(WRITE ${output} "${text}")
    elseif(NOT present STREQUAL text)
        message(FATAL_ERROR "shaders/hlsl/${name}.hlsl is stale. Run: cmake -P shaders/make_hlsl.cmake")
    endif()
endforeach()
