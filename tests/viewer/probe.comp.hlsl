#include "hlsl/tw_burn.hlsl"
#include "hlsl/tw_flock.hlsl"
#include "hlsl/tw_swim.hlsl"

// Defined only after the includes, which must not need them.
#define vec2 float2
#define vec3 float3
#define vec4 float4
#include "probe.inc"

RWStructuredBuffer<Probe> probes : register(u0);

[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID) {
    probes[group.x] = run(probes[group.x]);
}
