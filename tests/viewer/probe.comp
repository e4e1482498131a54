#version 450
#include "tw_burn.glsl"
#include "tw_flock.glsl"
#include "tw_swim.glsl"

#include "probe.inc"

layout(binding = 0, std430) buffer Probes {
    Probe probes[];
};

void main() {
    probes[gl_WorkGroupID.x] = run(probes[gl_WorkGroupID.x]);
}
