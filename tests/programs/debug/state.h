// Scenarios about a wave's registers and memory.
#pragma once

#include "waves.h"

static void registers(void) {
    break_in_probe_once();
    wave_t wave = waves[1];
    struct list own = list_of("wave_register", wave.handle);
    printf("registers:");
    for (size_t i = 0; i < own.count; i++) printf(" %s", register_name((amd_dbgapi_register_id_t){own.ids[i]}));
    static const char *const fixed[] = {"s40",  "m0",      "vcc",        "exec", "status",
                                        "mode", "trapsts", "xnack_mask", "ttmp8"};
    putchar('\n');
    for (size_t i = 0; i < COUNT(fixed); i++) printf("%s=%#" PRIx64 "\n", fixed[i], get(waves[3], fixed[i]));
    printf("v21[0]=%u v21[63]=%u a1[5]=%u\n", get_lane(wave, "v21", 0), get_lane(wave, "v21", 63),
           get_lane(wave, "a1", 5));

    uint64_t value = 0;
    amd_dbgapi_register_exists_t exists;
    for (const char *const *name = (const char *const[]){"v21", "v255", "a1", "a200", "s101", NULL}; *name;
         name++) {
        MUST(wave_register_exists, wave, register_named(*name), &exists);
        printf("%s exists %d, read %s", *name, exists,
               word(CALL(read_register, wave, register_named(*name), 0, 4, &value)));
        printf(", prefetch %s\n", word(CALL(prefetch_register, wave, register_named(*name), 1)));
    }
    SHOW("absent", write_register, wave, register_named("v255"), 0, 4, &value);
    SHOW("nothing", read_register, wave, register_named("s40"), 0, 0, &value);
    SHOW("null", read_register, wave, register_named("s40"), 0, 4, NULL);
    SHOW("too far", read_register, wave, register_named("s40"), 2, 4, &value);
    SHOW("unknown", read_register, wave, (amd_dbgapi_register_id_t)NO_SUCH_ID, 0, 4, &value);

    put(wave, "pc", stretch + 3);
    show_stop("low bits are read-only", wave);
    put(wave, "exec", 0);
    printf("own execz %" PRIu64 "\n", get(wave, "status") >> 9 & 1);
    put(wave, "exec", -1ull);
    // Wave 1 adds 1 more in each lane, wave 2 adds 9 in one lane, and wave 3 skips its addition.
    put(wave, "s40", 1001);
    MUST(write_register, waves[2], register_named("v21"), 4 * 63, 4, &(uint32_t){191 + 9});
    put(waves[3], "vcc", 0);
    printf("own vccz %" PRIu64 "\n", get(waves[3], "status") >> 10 & 1);
    resume_from(0);
    finish();
}

static void show_read(wave_t wave, uint32_t lane, int which, uint64_t address, uint64_t size) {
    uint32_t words[4] = {0};
    status_t status = CALL(read_memory, process, wave, lane, space(which), address, &size, words);
    printf("read %s lane %d: %s, %" PRIu64 " bytes: %u %u %u %u\n", space_names[which], lane, word(status), size,
           words[0], words[1], words[2], words[3]);
}

static void memory(void) {
    break_in_probe_once();
    wave_t wave = waves[2], none = AMD_DBGAPI_WAVE_NONE;
    uint64_t own = get_lane(wave, "v20", 0), scratch, adjacent, converted;
    show_read(none, NO_LANE, GLOBAL, SHARED(gate), 4);
    show_read(none, NO_LANE, GENERIC, SHARED(gate), 4);
    show_read(none, NO_LANE, GLOBAL, 8, 4);
    show_read(none, 0, GLOBAL, SHARED(gate), 4);
    show_read(none, NO_LANE, LOCAL, 0, 4);
    show_read(wave, NO_LANE, LOCAL, 0, 16);
    show_read(waves[1], NO_LANE, GENERIC, 1ull << 48 | 8, 8);
    show_read(wave, NO_LANE, LOCAL, 504, 16);
    show_read(wave, NO_LANE, LOCAL, 512, 4);
    show_read(wave, 3, PRIVATE_LANE, own, 16);
    show_read(wave, 63, GENERIC, 2ull << 48 | (own + 4), 8);
    show_read(wave, NO_LANE, PRIVATE_WAVE, own * 64, 16);
    show_read(wave, NO_LANE, PRIVATE_LANE, own, 4);
    show_read(wave, 64, PRIVATE_LANE, own, 4);
    show_read(wave, 0, PRIVATE_LANE, 1 << 24, 4);

    // Global addresses are printed as offsets into the wave's scratch memory.
    MUST(convert_address_space, wave, NO_LANE, space(PRIVATE_WAVE), 0, space(GLOBAL), &scratch, &adjacent);
    const struct {
        int space;
        uint64_t address;
    } sources[] = {{GLOBAL, scratch + 256 + 13},
                   {GLOBAL, scratch + 256},
                   {GLOBAL, 0},
                   {LOCAL, 8},
                   {LOCAL, 0xffffffff},
                   {PRIVATE_LANE, 5},
                   {PRIVATE_LANE, 0xffffffff},
                   {PRIVATE_WAVE, 256 + 13},
                   {PRIVATE_WAVE, 1 << 30},
                   {GENERIC, 0},
                   {GENERIC, 1ull << 48 | 8},
                   {GENERIC, 2ull << 48 | 5}};
    struct list classes = list_of("architecture_address_class", architecture.handle);
    for (size_t i = 0; i < COUNT(sources); i++) {
        amd_dbgapi_address_space_id_t from = space(sources[i].space);
        printf("address %zu in %s:", i, space_names[sources[i].space]);
        for (int to = GLOBAL; to <= GENERIC; to++) {
            status_t status =
                CALL(convert_address_space, wave, 3, from, sources[i].address, space(to), &converted, &adjacent);
            if (status != OK) printf(" %d", status);
            else if (converted - scratch < 1 << 20)
                printf(" scratch+%" PRIu64 "/%" PRIu64, converted - scratch, adjacent == -converted ? 0 : adjacent);
            else printf(" %#" PRIx64 "/%#" PRIx64, converted, adjacent);
        }
        printf(", in classes ");
        for (size_t j = 0; j < classes.count; j++) {
            amd_dbgapi_address_class_state_t state;
            MUST(address_is_in_address_class, wave, 3, from, sources[i].address,
                 (amd_dbgapi_address_class_id_t){classes.ids[j]}, &state);
            printf("%d", state);
        }
        putchar('\n');
    }
    // Work-item 128 wrote 385 to the first, and work-item 131 wrote 13101 to the second.
    MUST(write_memory, process, wave, NO_LANE, space(LOCAL), 0, &(uint64_t){4}, &(uint32_t){385 + 1000});
    MUST(write_memory, process, wave, 3, space(PRIVATE_LANE), own + 4, &(uint64_t){4}, &(uint32_t){13101 + 20});
    resume_from(0);
    finish();
}
