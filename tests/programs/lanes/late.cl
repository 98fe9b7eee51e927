kernel void stage(global int *out) { *out = 7; }
