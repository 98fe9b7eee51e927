//! Which of a HIP call's arguments are sizes and addresses, worked out from the API description.
#![allow(unsafe_code)]

use wavetap_abi::calls::Call;
use wavetap_trace::{Direction, HostMemory, record};

use super::places::{self, Place};
use crate::sdk::Event;

/// The offset of an argument of eight bytes.
type Word = usize;

#[derive(Clone, Copy)]
struct Size {
    count: Word,
    rows: Option<Word>,
    layers: Option<Word>,
    unit: u64,
}

#[derive(Clone, Copy)]
struct Ends {
    source: Option<Word>,
    destination: Option<Word>,
    /// The offset of a `hipMemcpyKind`, or else what the function's name says.
    kind: Result<usize, Direction>,
}

/// One end of a `hipMemcpy3DParms`.
#[repr(C)]
#[derive(Clone, Copy)]
struct BoxEnd {
    array: u64,
    position: [u64; 3],
    address: u64,
    pitch_and_size: [u64; 3],
}

/// `hipMemcpy3DParms`, which is the same in every HIP. The driver API's structs are not.
#[repr(C)]
#[derive(Clone, Copy)]
struct BoxCopy {
    source: BoxEnd,
    destination: BoxEnd,
    extent: [u64; 3],
    kind: u32,
}

impl BoxCopy {
    fn details(self) -> (u64, (Direction, HostMemory)) {
        let [source, destination] =
            [self.source, self.destination].map(|end| (end.array == 0).then_some(end.address));
        // With an array, the extent counts elements of a size that only HIP knows.
        let bytes =
            source.and(destination).map_or(0, |_| self.extent.into_iter().fold(1, u64::saturating_mul));
        (bytes, places::classify(direction(self.kind), source, destination))
    }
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
    has_size: bool,
    size: Option<Size>,
    copies: Option<Ends>,
    /// The address of a [`BoxCopy`].
    copies_box: Option<Word>,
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
        let extent = find(&["extent"], |ty| ty == b"hipExtent").filter(|_| has_size);
        let of_box = |at| Size { count: at, rows: Some(at + 8), layers: Some(at + 16), unit };
        let bytes = count
            .map(|count| Size { count, rows: size(&["height"]), layers: None, unit })
            .or(extent.map(of_box));
        let copies_box = find(&["p"], |ty| ty.ends_with(b"hipMemcpy3DParms *")).filter(|_| copies);
        let ends = Ends {
            source: address(&["src", "srcHost", "srcDevice"]),
            destination: address(&["dst", "dstHost", "dstDevice"]),
            kind: find(&["kind"], |ty| ty == b"hipMemcpyKind").ok_or_else(|| named_direction(name)),
        };
        Self {
            stream: call.arguments.iter().find(|it| it.ty.text == c"hipStream_t").map(|it| it.offset),
            per_thread: name.ends_with("_spt"),
            returns_error: call.returns.text == c"hipError_t",
            has_size: bytes.is_some() || copies_box.is_some(),
            size: bytes,
            copies: copies.then_some(ends),
            copies_box,
            effect: effect(name),
        }
    }

    #[inline(always)]
    pub fn has_size(&self) -> bool {
        self.has_size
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
            let sides = [Some(size.count), size.rows, size.layers].into_iter().flatten();
            sides.map(word).fold(size.unit, u64::saturating_mul)
        })
    }

    /// # Safety
    /// The event is a call of this shape.
    #[inline(never)]
    pub unsafe fn details(&self, event: &Event<'_>) -> record::Call {
        // SAFETY: the caller's promise, and the description has these types at these offsets. A
        // `hipMemcpy3DParms` that is not null is about to be read by HIP.
        let (bytes, (direction, host_memory)) = unsafe {
            if let Some(offset) = self.copies_box {
                let copy = event.argument::<*const BoxCopy>(offset);
                if copy.is_null() { Default::default() } else { copy.read_unaligned().details() }
            } else {
                let classify = |ends: Ends| {
                    let stated = ends.kind.map_or_else(|named| named, |kind| direction(event.argument(kind)));
                    let address = |end: Option<Word>| end.map(|offset| event.argument::<u64>(offset));
                    places::classify(stated, address(ends.source), address(ends.destination))
                };
                (self.bytes(event), self.copies.map_or_else(Default::default, classify))
            }
        };
        let (direction, host_memory) = (direction as u64, host_memory as u64);
        record::Call { bytes, direction, host_memory, ..record::Call::default() }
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
