// A prefix sum across a workgroup. It needs no subgroup operations, which Vulkan 1.1 does not promise.

shared uint scan_values[2][GPU_GROUP];

// The sum of the values of all invocations before this one.
uint sum_before(uint value) {
    const uint lane = gl_LocalInvocationIndex;
    uint sum = value;
    uint side = 0u;
    for (uint reach = 1u; reach < GPU_GROUP; reach *= 4u) {
        scan_values[side][lane] = sum;
        barrier();
        for (uint back = reach; back < 4u * reach; back += reach) {
            sum += lane >= back ? scan_values[side][lane - back] : 0u;
        }
        side ^= 1u;
    }
    return sum - value;
}
