//! The data share's instructions: LDS, and the counters that workgroups synchronise on.

use super::{
    Addressing, Location, Pattern, Shape, active, atomics, first_lane, lane, lane_value, run_of, shuffle,
    transfer,
};
use crate::{
    Instruction, Op,
    exec::{
        Gws, Row, Stop, Vreg, Wave,
        atomic::Atomic,
        source::vector_register,
        step::{Flow, Step},
    },
};

#[derive(Clone, Copy)]
struct Lds {
    /// Without one, each lane has its own dword after `m0`.
    address: Option<Vreg>,
    offset: u32,
    /// How far each dword is from the address and offset.
    dwords: [u32; 4],
    paired: bool,
}

impl Lds {
    fn one(address: Option<Vreg>, offset: u32) -> Lds {
        Lds { address, offset, dwords: [0, 4, 8, 12], paired: true }
    }

    /// Two values of `size` bytes, each at an offset of its own.
    fn two(address: Option<Vreg>, [first, second]: [u32; 2], size: u32) -> Lds {
        let offset = first.min(second);
        let (first, second) = (first - offset, second - offset);
        let dwords = if size == 4 { [first, second, 0, 0] } else { [first, first + 4, second, second + 4] };
        Lds { address, offset, dwords, paired: size == 8 || second == first + 4 }
    }
}

impl Addressing for Lds {
    #[inline]
    fn locate(&self, wave: &Wave, lane: usize, byte: u32) -> Location {
        let address =
            self.address.map_or(lane::own_dword(wave, 0, lane), |address| wave.row(address).0[lane]);
        Location::Lds(address.wrapping_add(self.offset + self.dwords[byte as usize / 4 % 4] + byte % 4))
    }

    #[inline(always)]
    fn pattern(&self, wave: &Wave, _: u32, offsets: &mut Row) -> Option<Pattern> {
        active(wave, Some(self.address?), self.offset, offsets);
        Some(Pattern { in_lds: true, base: 0, dwords: self.dwords, paired: self.paired })
    }
}

pub(in crate::exec) fn prepare(instruction: &Instruction) -> Option<Step> {
    let [destination, address, data, data1] =
        [instruction.vdst, instruction.addr, instruction.data, instruction.data1]
            .map(|o| vector_register(&o));
    let offset = instruction.offset as u32 & 0xffff;
    let gws = |operation| Some(synchronise(operation, offset, data.or(address)));
    match instruction.op {
        Op::ds_swizzle_b32 => Some(shuffle::swizzle(destination?, address.or(data)?, offset)),
        Op::ds_permute_b32 => Some(shuffle::push(destination?, address?, data?, offset)),
        Op::ds_bpermute_b32 => Some(shuffle::pull(destination?, address?, data?, offset)),
        Op::ds_append => Some(count_lanes(destination?, offset, u32::wrapping_add)),
        Op::ds_consume => Some(count_lanes(destination?, offset, u32::wrapping_sub)),
        Op::ds_gws_init => gws(Gws::Init),
        Op::ds_gws_barrier => gws(Gws::Barrier),
        Op::ds_gws_sema_v => gws(Gws::Signal),
        Op::ds_gws_sema_br => gws(Gws::SignalMany),
        Op::ds_gws_sema_p => gws(Gws::Wait),
        Op::ds_gws_sema_release_all => gws(Gws::ReleaseAll),
        // gfx90a has no global data share.
        _ if instruction.gds => None,
        op => {
            let (verb, ty) = op.mnemonic().strip_prefix("ds_")?.split_once('_')?;
            let ty = ty.trim_start_matches("rtn_").trim_start_matches("addtid_");
            let single = Lds::one(address, offset);
            let size = if ty.ends_with("64") { 8 } else { 4 };
            let unit = if verb.ends_with("st64") { 64 * size } else { size };
            let offsets = [(offset & 0xff) * unit, u32::from(instruction.offset1) * unit];
            let double = Lds::two(address, offsets, size);
            let both = || Shape::parse(ty).map(|shape| Shape { size: 2 * size, ..shape });
            Some(match verb.trim_end_matches("st64") {
                "read" => transfer::load(single, Shape::parse(ty)?, destination?, false),
                "read2" => transfer::load(double, both()?, destination?, false),
                "write" => transfer::store(single, Shape::parse(ty)?, run_of(data?)),
                "write2" => {
                    let (a, b) = (data?, data1?);
                    transfer::store(
                        double,
                        both()?,
                        if size == 4 { [a, b, a, b] } else { [a, a.plus(1), b, b.plus(1)] },
                    )
                }
                "wrxchg2" => {
                    let places = offsets.map(|offset| Lds::one(address, offset));
                    exchange_two(places, Atomic::of_lds(verb, ty)?, [data?, data1?], destination?)
                }
                _ => atomics::step(single, Atomic::of_lds(verb, ty)?, [data?, data1.or(data)?], destination),
            })
        }
    }
}

fn exchange_two(places: [Lds; 2], swap: Atomic, data: [Vreg; 2], destination: Vreg) -> Step {
    Step::accessing(move |wave, bus| {
        let first = atomics::update(&places[0], swap, [data[0]; 2], true, wave, bus)?;
        let second = atomics::update(&places[1], swap, [data[1]; 2], true, wave, bus)?;
        atomics::write_old(wave, swap, Some(destination), &first);
        atomics::write_old(wave, swap, Some(destination.plus(swap.size() / 4)), &second);
        Ok(())
    })
}

/// Moves a counter by the number of active lanes, which all get its old value.
fn count_lanes(destination: Vreg, offset: u32, change: fn(u32, u32) -> u32) -> Step {
    Step::new(move |wave, bus| {
        let (address, mut bytes) = (lane::own_dword(wave, offset as i32, 0).into(), [0; 4]);
        bus.lds.read(address, &mut bytes);
        let old = u32::from_le_bytes(bytes);
        bus.lds.write(address, &change(old, wave.exec().count_ones()).to_le_bytes());
        wave.write(destination, &Row::splat(old));
        Flow::Next
    })
}

/// The first active lane speaks for the wave.
fn synchronise(operation: Gws, offset: u32, value: Option<Vreg>) -> Step {
    Step::new(move |wave, bus| {
        let resource = ((wave.m0() >> 16) + offset) as u8 % 64;
        let value = lane_value(wave, value, first_lane(wave));
        bus.stop(Stop::Gws { operation, resource, value })
    })
}
