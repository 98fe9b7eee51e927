//! Which of a HIP call's arguments are sizes and addresses, worked out from the API description.
#![allow(unsafe_code)]

use wavetap_abi::calls::Call;
use wavetap_trace::{Direction, record};

use super::places::{self, Place};
use crate::sdk::Event;

/// The offset of an argument of eight bytes.
type Word = usize;

#[derive(Clone, Copy)]
struct Size {
    count: Word,
    rows: Option<Word>,
    unit: u64,
}

#[derive(Clone, Copy)]
struct Ends {
    source: Option<Word>,
    destination: Option<Word>,
    /// The offset of a `hipMemcpyKind`, or else what the function's name says.
    kind: Result<usize, Direction>,
}

/// What a call does to the map of memory. Its first argument is the address, or the place for it.
#[derive(Clone, Copy)]
enum Effect {
    Allocates(Place),
    Pins,
    Frees,
    FreesAll,
    /// It gives device memory whose range is not followed.
    Obscures,
}

pub struct Shape {
    pub returns_error: bool,
    pub stream: Option<Word>,
    /// Whether the default stream means the thread's own.
    pub per_thread: bool,
    size: Option<Size>,
    copies: Option<Ends>,
    effect: Option<Effect>,
}

fn effect(name: &str) -> Option<Effect> {
    Some(match name {
        "hipMalloc" | "hipExtMallocWithFlags" => Effect::Allocates(Place::Device),
        "hipHostMalloc" | "hipHostAlloc" | "hipMallocHost" | "hipMemAllocHost" | "hipExtHostAlloc" => {
            Effect::Allocates(Place::Pinned)
        }
        "hipMallocManaged" => Effect::Allocates(Place::Managed),
        "hipHostRegister" => Effect::Pins,
        "hipFree" | "hipHostFree" | "hipFreeHost" | "hipHostUnregister" => Effect::Frees,
        "hipDeviceReset" => Effect::FreesAll,
        "hipMallocAsync"
        | "hipMallocFromPoolAsync"
        | "hipMallocPitch"
        | "hipMemAllocPitch"
        | "hipMalloc3D"
        | "hipMemMap"
        | "hipIpcOpenMemHandle"
        | "hipGetSymbolAddress"
        | "hipModuleGetGlobal"
        | "hipGraphAddMemAllocNode"
        | "hipMemPoolImportPointer"
        | "hipExternalMemoryGetMappedBuffer"
        | "hipGraphicsResourceGetMappedPointer" => Effect::Obscures,
        _ => return None,
    })
}

/// The direction in a name such as `hipMemcpyHtoDAsync`, where `A` is an array on the device.
fn named_direction(name: &str) -> Direction {
    match name.strip_prefix("hipMemcpy").unwrap_or_default().as_bytes() {
        [b'H', b't', b'o', ..] => Direction::HostToDevice,
        [_, b't', b'o', b'H', ..] => Direction::DeviceToHost,
        [_, b't', b'o', ..] | [b'P', b'e', b'e', b'r', ..] => Direction::DeviceToDevice,
        _ => Direction::Unknown,
    }
}

impl Shape {
    pub fn new(call: &Call) -> Self {
        let name = call.name.to_str().unwrap_or_default();
        let find = |names: &[&str], accepts: fn(&[u8]) -> bool| {
            let named = |own: &[u8]| names.iter().any(|name| name.as_bytes() == own);
            let mut arguments = call.arguments.iter();
            arguments
                .find(|it| named(it.name.to_bytes()) && accepts(it.ty.text.to_bytes()))
                .map(|it| it.offset)
        };
        let size = |names| find(names, |ty| ty == b"size_t");
        let address = |names| find(names, |ty| ty.ends_with(b"void *") || ty == b"hipDeviceptr_t");
        let (copies, sets) = (name.starts_with("hipMemcpy"), name.starts_with("hipMemset"));
        let allocates = name.contains("Malloc") || name.contains("Alloc") || name == "hipHostRegister";
        let has_size =
            (copies || sets || allocates) && !name.contains("Batch") && !name.starts_with("hipMallocArray");
        let unit =
            [("D16", 2), ("D32", 4)].into_iter().find(|unit| name.contains(unit.0)).map_or(1, |unit| unit.1);
        let count =
            size(&["sizeBytes", "size", "count", "ByteCount", "width", "widthInBytes"]).filter(|_| has_size);
        let ends = Ends {
            source: address(&["src", "srcHost", "srcDevice"]),
            destination: address(&["dst", "dstHost", "dstDevice"]),
            kind: find(&["kind"], |ty| ty == b"hipMemcpyKind").ok_or_else(|| named_direction(name)),
        };
        Self {
            stream: call.arguments.iter().find(|it| it.ty.text == c"hipStream_t").map(|it| it.offset),
            per_thread: name.ends_with("_spt"),
            returns_error: call.returns.text == c"hipError_t",
            size: count.map(|count| Size { count, rows: size(&["height"]), unit }),
            copies: copies.then_some(ends),
            effect: effect(name),
        }
    }

    #[inline(always)]
    pub fn has_size(&self) -> bool {
        self.size.is_some()
    }

    pub fn manages_memory(&self) -> bool {
        self.effect.is_some()
    }

    /// # Safety
    /// The event is a call of this shape.
    unsafe fn bytes(&self, event: &Event<'_>) -> u64 {
        // SAFETY: the description has words at these offsets.
        let word = |offset| unsafe { event.argument::<u64>(offset) };
        self.size.map_or(0, |size| {
            word(size.count).saturating_mul(size.rows.map_or(1, word)).saturating_mul(size.unit)
        })
    }

    /// # Safety
    /// The event is a call of this shape.
    #[inline(never)]
    pub unsafe fn details(&self, event: &Event<'_>) -> record::Call {
        // SAFETY: the caller's promise, and the description has these types at these offsets.
        unsafe {
            let (direction, host_memory) = self.copies.map_or_else(Default::default, |ends| {
                let stated = ends.kind.map_or_else(|named| named, |kind| direction(event.argument(kind)));
                let address = |end: Option<Word>| end.map(|offset| event.argument::<u64>(offset));
                places::classify(stated, address(ends.source), address(ends.destination))
            });
            let (direction, host_memory) = (direction as u64, host_memory as u64);
            record::Call { bytes: self.bytes(event), direction, host_memory, ..record::Call::default() }
        }
    }

    /// Memory leaves the map before it is freed, because another thread may get its address at once.
    ///
    /// # Safety
    /// The event is a call of this shape.
    pub unsafe fn follow_memory(&self, event: &Event<'_>, succeeded: bool) {
        // SAFETY: the caller's promise. A call that allocates has just written through its first argument.
        unsafe {
            match (self.effect, event.enters()) {
                (Some(Effect::Frees), true) => places::remove(event.argument(0)),
                (Some(Effect::FreesAll), true) => places::clear(),
                (Some(Effect::Obscures), true) => places::note_unknown_device_memory(),
                (Some(Effect::Pins), false) if succeeded => {
                    places::add(event.argument(0), self.bytes(event), Place::Pinned);
                }
                (Some(Effect::Allocates(place)), false) if succeeded => {
                    if let Some(&start) = event.argument::<*const u64>(0).as_ref() {
                        places::add(start, self.bytes(event), place);
                    }
                }
                _ => {}
            }
        }
    }
}

/// From a `hipMemcpyKind`.
fn direction(kind: u32) -> Direction {
    const DEVICE_TO_DEVICE_WITHOUT_KERNEL: u32 = 1024;
    match kind {
        0 => Direction::HostToHost,
        1 => Direction::HostToDevice,
        2 => Direction::DeviceToHost,
        3 | DEVICE_TO_DEVICE_WITHOUT_KERNEL => Direction::DeviceToDevice,
        _ => Direction::Unknown,
    }
}
