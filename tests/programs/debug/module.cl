// A code object for the target to load and unload.
kernel void idle(void) {}
