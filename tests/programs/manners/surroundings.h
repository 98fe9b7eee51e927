// The environment, the working folder, descriptors, floating-point traps and errno.
#include <errno.h>
#include <fenv.h>
#include <sys/stat.h>

static void clears_hsa_tools() {
    unsetenv("HSA_TOOLS_LIB");
    work();
}

static void names_its_own_hsa_tool() {
    setenv("HSA_TOOLS_LIB", arguments[2], 1);
    work();
}

// The virtual GPU's settings stay, as they stand for hardware.
static void clears_its_environment() {
    static char *kept[64];
    size_t count = 0;
    for (char **entry = environ; *entry; entry++)
        if (!strncmp(*entry, "WAVETAP_VGPU_", 13) || !strncmp(*entry, "VKFD_", 5)) kept[count++] = *entry;
    clearenv();
    while (count) putenv(kept[--count]);
    work();
}

static void changes_folder() {
    REQUIRE(mkdir("elsewhere", 0700) == 0 && chdir("elsewhere") == 0);
    work();
}

static void closes_every_descriptor_first() {
    for (int descriptor = 3; descriptor < 1024; descriptor++) close(descriptor);
    work();
}

// As Fortran's and C's debug builds do. New threads inherit it.
static void traps_floating_point_errors() {
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    for (int n = 0; n < 20; n++) work(n), flush_and_check(), usleep(n * 500);
    fedisableexcept(FE_ALL_EXCEPT);
}

// Calls that leave errno alone when they are not traced; enough of them to fill any buffer or file.
static void reads_errno_after_calls() {
    work();
    std::thread([] {
        int device;
        HIP(hipGetDevice(&device));
        for (int n = 0; n < 20000; n++) {
            errno = EDOM;
            roctxRangePushA("range");
            HIP(hipGetDevice(&device));
            roctxRangePop();
            REQUIRE(errno == EDOM);
        }
    }).join();
}

static void reads_errno_after_its_first_mark() {
    errno = EDOM;
    roctxMarkA("first");
    REQUIRE(errno == EDOM);
    work();
}

#define SURROUNDINGS                                                                                \
    SCENARIO(clears_hsa_tools), SCENARIO(names_its_own_hsa_tool), SCENARIO(clears_its_environment), \
        SCENARIO(changes_folder), SCENARIO(closes_every_descriptor_first),                          \
        SCENARIO(traps_floating_point_errors), SCENARIO(reads_errno_after_calls),                   \
        SCENARIO(reads_errno_after_its_first_mark)
