#version 450
// Each line is a strip of a fixed width on the screen.
#include "frame.glsl"

layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 in_color;
layout(location = 0) out vec4 color;

// Cuts a line short where it passes behind the eye.
vec4 in_front(vec4 end, vec4 other) {
    const float nearest = 0.2;
    return end.w < nearest && other.w > nearest ? mix(end, other, (nearest - end.w) / (other.w - end.w)) : end;
}

void main() {
    vec4 first = in_front(project(from), project(to));
    vec4 second = in_front(project(to), first);
    vec2 course = normalize((second.xy / second.w - first.xy / first.w) / draw.pixel + 1e-6);
    vec4 end = (gl_VertexIndex & 1) == 0 ? first : second;
    end.xy += vec2(-course.y, course.x) * draw.pixel * end.w * (gl_VertexIndex < 2 ? 1.5 : -1.5);
    end.z *= 1.01; // so that a line on the ground shows
    color = vec4(from_srgb(in_color.rgb) * 1.5, 1.0) * in_color.a;
    gl_Position = end;
}
