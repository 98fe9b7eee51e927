//! What a HIP call says of the GPU work that it causes: the stream, and a copy's direction and size.
//! The names of the call and of its arguments tell where to look.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::race::OnceBox;
use wavetap_abi::calls::{Call, HIP_RUNTIME};
use wavetap_preload::map::HandleMap;
use wavetap_preload::thread;

use super::{Command, pieces};

const LEGACY_STREAM: u64 = 1;
const PER_THREAD_STREAM: u64 = 2;
/// Where both of the structs that configure a launch keep its stream.
const STREAM_IN_CONFIG: u64 = 32;

static STREAM_NUMBERS: HandleMap<u32> = HandleMap::new();

#[derive(Clone, Copy)]
pub(crate) struct Cause {
    stream: u64,
    pub(super) work: Work,
    pub(super) has_pieces: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Work {
    NoTransfer,
    /// One copy or fill.
    Transfer(Transfer),
    /// Any number of them: a graph or a batch.
    Mixed,
}

#[derive(Clone, Copy)]
pub(super) struct Transfer {
    /// `None` if the call leaves the direction to HIP.
    pub command: Option<Command>,
    pub is_rectangle: bool,
    /// `None` if the size is not among the arguments themselves.
    pub bytes: Option<u64>,
}

/// Where one call keeps these things. Offsets count in bytes.
struct Shape {
    stream: Option<usize>,
    /// The pointer to a launch's configuration, which then has the stream.
    config: Option<usize>,
    destroys_stream: bool,
    /// The stream that a null one stands for.
    default_stream: u64,
    /// With what the call's name tells, and for `bytes` the size of an element.
    work: Work,
    direction: Option<usize>,
    /// The size is the product of these.
    extents: Vec<usize>,
}

fn shapes() -> &'static [Shape] {
    static SHAPES: OnceBox<Vec<Shape>> = OnceBox::new();
    SHAPES.get_or_init(|| Box::new(HIP_RUNTIME.calls.iter().map(Shape::of).collect()))
}

/// Spares the program's first call the work.
pub(super) fn prepare() {
    shapes();
}

impl Shape {
    fn of(call: &Call) -> Self {
        let name = call.name.to_string_lossy();
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let typed = |ty| call.arguments.iter().find(|field| field.ty.text == ty).map(|field| field.offset);
        let extents: Vec<_> = (call.arguments.iter())
            .flat_map(|field| match field.name.to_bytes() {
                b"sizeBytes" | b"count" | b"ByteCount" | b"width" | b"height" => vec![field.offset],
                b"extent" => vec![field.offset, field.offset + 8, field.offset + 16],
                _ => Vec::new(),
            })
            .collect();
        let commands = [
            (&["Memset"][..], Command::FILL),
            (&["HtoD", "HtoA"], Command::TO_DEVICE),
            (&["DtoH", "AtoH"], Command::TO_HOST),
        ];
        let element_bytes =
            [("D16", 2), ("D32", 4)].into_iter().find(|(part, _)| has(&[part])).map_or(1, |found| found.1);
        let work = if has(&["GraphLaunch", "BatchAsync"]) {
            Work::Mixed
        } else if has(&["Memcpy", "Memset"]) && !has(&["Graph"]) {
            Work::Transfer(Transfer {
                command: commands.into_iter().find(|(parts, _)| has(parts)).map(|(_, command)| command),
                is_rectangle: has(&["2D", "3D"]),
                bytes: (!extents.is_empty()).then_some(element_bytes),
            })
        } else {
            Work::NoTransfer
        };
        let default_stream = if name.ends_with("_spt") { PER_THREAD_STREAM } else { LEGACY_STREAM };
        Self {
            stream: typed(c"hipStream_t"),
            config: typed(c"const hipLaunchConfig_t *").or(typed(c"const HIP_LAUNCH_CONFIG *")),
            destroys_stream: name == "hipStreamDestroy",
            default_stream,
            work,
            direction: typed(c"hipMemcpyKind"),
            extents,
        }
    }
}

impl Cause {
    /// `operation` is the SDK's id of a runtime call, and `arguments` its union. `word_at` is given only
    /// addresses that HIP is about to read.
    #[inline]
    pub fn of_call(operation: u32, arguments: &[u64], word_at: impl FnOnce(u64) -> u64) -> Option<Self> {
        let shape = shapes().get(operation as usize)?;
        let read = |offset: usize| arguments[offset / 8] >> (offset % 8 * 8);
        let mut work = shape.work;
        if let Work::Transfer(transfer) = &mut work {
            let product =
                |element| shape.extents.iter().map(|&offset| read(offset)).fold(element, u64::saturating_mul);
            transfer.bytes = transfer.bytes.map(product);
            // These are the values of `hipMemcpyKind`.
            transfer.command = match shape.direction.map(|offset| read(offset) as u32) {
                Some(1) => Some(Command::TO_DEVICE),
                Some(2) => Some(Command::TO_HOST),
                _ => transfer.command,
            };
        }
        let config = shape.config.map(read).filter(|&config| config != 0);
        let stream = config.map(|config| word_at(config + STREAM_IN_CONFIG)).or(shape.stream.map(read));
        let stream = stream.filter(|&stream| stream != 0).unwrap_or(shape.default_stream);
        if shape.destroys_stream {
            // HIP gives the address to the next stream that is made.
            STREAM_NUMBERS.remove(stream);
        }
        Some(Self { stream, work, has_pieces: false })
    }

    /// 0 for the null stream. Others count from 1, in the order of their first work.
    pub(super) fn stream_number(&self) -> u32 {
        static LAST: AtomicU32 = AtomicU32::new(0);
        let key = match self.stream {
            LEGACY_STREAM => return 0,
            // No stream's address is odd.
            PER_THREAD_STREAM => u64::from(thread::id()) << 1 | 1,
            address => address,
        };
        *STREAM_NUMBERS.get_or_insert(key, || Box::leak(Box::new(LAST.fetch_add(1, Relaxed) + 1)))
    }

    /// The call has returned.
    #[inline]
    pub fn end(&self, correlation_id: u64) {
        if self.has_pieces {
            pieces::no_more(correlation_id);
        }
    }
}
