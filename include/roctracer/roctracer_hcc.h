// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.
//
// An older name of `roctracer_hip.h`.

#pragma once

#include "roctracer_hip.h"
