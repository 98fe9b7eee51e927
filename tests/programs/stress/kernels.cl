// `mix` gives a result that depends on every launch and on their order. The others differ only by name.
kernel void mix(global ulong *cell, ulong value) { *cell = *cell * 31 + value; }
kernel void idle(void) {}
kernel void slow(void) {}
kernel void doomed(void) {}
