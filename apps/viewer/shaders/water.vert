#version 450
// A square of water around the eye, out to the horizon.
#include "frame.glsl"

layout(location = 0) out vec3 position;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    position = vec3(frame.eye.x, frame.water_level, frame.eye.z) + vec3(corner.x, 0.0, corner.y) * 3.0 * frame.map_size.x;
    gl_Position = project(position);
}
