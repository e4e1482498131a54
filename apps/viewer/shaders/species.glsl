// In the order of the animals in art/models.h.
const uint FISH = 0u;
const uint SHARK = 1u;
const uint DIVER = 2u;
const uint BIRD = 3u;
const uint DEER = 4u;
