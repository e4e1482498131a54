// In the order of particle_kind in render/frame.h.
const int FLAME = 0;
const int SMOKE = 1;
const int SPARK = 2;
