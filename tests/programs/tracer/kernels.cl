// The tests tell kernels apart by name, and the virtual GPU can treat each name differently.
kernel void plain(void) {}
kernel void marked(void) {}
kernel void stuck(void) {}
kernel void together(void) {}
