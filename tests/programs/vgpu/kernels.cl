// The virtual GPU's settings pick these out by name.
kernel void quick(void) {}
kernel void stuck(void) {}
kernel void meet(void) {}
