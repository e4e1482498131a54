#version 450
#include "frame.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(color.rgb, 1.0) * color.a * textureLod(font_map, uv, 0.0).a;
}
