// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// What an output plugin of a roctracer tool defines. The library defines none of it.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include "roctracer.h"

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((visibility("default")))
int roctracer_plugin_initialize(uint32_t roctracer_major_version, uint32_t roctracer_minor_version);

__attribute__((visibility("default")))
void roctracer_plugin_finalize(void);

__attribute__((visibility("default")))
int roctracer_plugin_write_callback_record(const roctracer_record_t *record, const void *callback_data);

__attribute__((visibility("default")))
int roctracer_plugin_write_activity_records(const roctracer_record_t *begin, const roctracer_record_t *end);

#ifdef __cplusplus
}
#endif
