//! What the driver says of each kind of GPU.

use std::ffi::CStr;

use wavetap_vgpu_settings::Chip;

#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// The driver's name. It has none for a chip that lists its own parts.
    pub name: &'static str,
    pub product: &'static CStr,
    /// Major * 10000 + minor * 100 + stepping.
    pub version: u64,
    pub device_id: u32,
    /// libdrm's `AMDGPU_FAMILY_*`.
    pub family: u32,
    pub dies: u64,
    pub arrays: u64,
    pub arrays_per_engine: u64,
    pub units: u64,
    /// Some may be switched off.
    pub units_per_array: u64,
    pub simds_per_unit: u64,
    pub waves_per_simd: u64,
    pub lanes: u64,
    pub has_sram_ecc: bool,
}

const MI210: Facts = Facts {
    name: "aldebaran",
    product: c"Virtual gfx90a",
    version: 90010,
    device_id: 0x740f,
    family: 141,
    dies: 1,
    arrays: 8,
    arrays_per_engine: 1,
    units: 104,
    units_per_array: 13,
    simds_per_unit: 4,
    waves_per_simd: 8,
    lanes: 64,
    has_sram_ecc: true,
};

const MI300X: Facts = Facts {
    name: "ip discovery",
    product: c"Virtual gfx942",
    version: 90402,
    device_id: 0x74a1,
    dies: 8,
    arrays: 32,
    units: 304,
    units_per_array: 10,
    ..MI210
};

const RX_7900_XTX: Facts = Facts {
    name: "ip discovery",
    product: c"Virtual gfx1100",
    version: 110000,
    device_id: 0x744c,
    family: 145,
    dies: 1,
    arrays: 12,
    arrays_per_engine: 2,
    units: 96,
    units_per_array: 8,
    simds_per_unit: 2,
    waves_per_simd: 16,
    lanes: 32,
    has_sram_ecc: false,
};

const RX_9070_XT: Facts = Facts {
    product: c"Virtual gfx1201",
    version: 120001,
    device_id: 0x7550,
    family: 152,
    arrays: 8,
    units: 64,
    ..RX_7900_XTX
};

impl Facts {
    /// Like the two compute units in a desktop processor, with a stepping that does not exist.
    pub const UNSUPPORTED: Self = Self {
        product: c"Virtual gfx103f",
        version: 100315,
        device_id: 0x1fff,
        family: 149,
        arrays: 1,
        arrays_per_engine: 1,
        units: 2,
        units_per_array: 2,
        ..RX_7900_XTX
    };

    pub fn of(chip: Chip) -> Self {
        match chip {
            Chip::Gfx90a => MI210,
            Chip::Gfx942 => MI300X,
            Chip::Gfx1100 => RX_7900_XTX,
            Chip::Gfx1201 => RX_9070_XT,
        }
    }

    /// One of `count` partitions. A chip of one die is not divided, only listed that often.
    pub fn partition(self, count: u64) -> Self {
        let dies = (self.dies / count).max(1);
        Self { dies, arrays: self.arrays / self.dies * dies, units: self.units / self.dies * dies, ..self }
    }
}
