/* A library that looks like another one to whoever reads its symbols. */
#ifdef SDK
int rocprofiler_set_api_table(void) { return 0; }
#endif

#ifdef REGISTERING_HIP
int rocprofiler_register_library_api_table(void) __attribute__((weak));
int offer(void) { return rocprofiler_register_library_api_table(); }
const char *hipGetCmdName(void) { return ""; }
int hipGetDeviceCount(int *count) { return *count = 1, 0; }
#endif

#ifdef CRASHING_HSA
int hsa_init(void) { __builtin_trap(); }
#endif
