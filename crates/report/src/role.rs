//! What a function or a kernel does, as told by its name.

use wavetap_trace::{Domain, Function};

use crate::names::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallRole {
    Launch,
    GraphLaunch,
    /// Starts to record a stream's work into a graph.
    BeginCapture,
    EndCapture,
    Wait,
    /// Reads an event's time, which takes a wait first.
    Timing,
    Copy {
        blocks: bool,
    },
    Fill,
    /// Not from a stream's pool, which is the cure for allocating often.
    Allocate,
    Free,
    OtherHip,
    Other,
}

impl CallRole {
    pub fn of(function: &Function) -> Self {
        let name = function.name.strip_suffix("_spt").unwrap_or(&function.name);
        if function.domain != Domain::HipRuntime {
            return Self::Other;
        }
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let blocks = !name.contains("Async");
        match name {
            "hipGraphLaunch" => Self::GraphLaunch,
            "hipStreamBeginCapture" | "hipStreamBeginCaptureToGraph" => Self::BeginCapture,
            "hipStreamEndCapture" => Self::EndCapture,
            "hipEventElapsedTime" => Self::Timing,
            "hipLaunchByPtr" => Self::Launch,
            _ if name.contains("Launch") && name.contains("Kernel") => Self::Launch,
            _ if name.ends_with("Synchronize") => Self::Wait,
            _ if starts(&["hipMemcpy", "hipDrvMemcpy"]) => Self::Copy { blocks },
            _ if starts(&["hipMemset"]) => Self::Fill,
            _ if blocks && starts(&ALLOCATORS) => Self::Allocate,
            _ if blocks && starts(&["hipFree", "hipHostFree", "hipHostUnregister"]) => Self::Free,
            _ => Self::OtherHip,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Wait => Kind::Wait,
            Self::Allocate | Self::Free => Kind::Allocation,
            _ => Kind::Call,
        }
    }
}

const ALLOCATORS: [&str; 6] =
    ["hipMalloc", "hipExtMalloc", "hipMemAlloc", "hipHostMalloc", "hipHostAlloc", "hipHostRegister"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelRole {
    Compute,
    /// RCCL's, which runs for as long as it waits for the other ranks.
    Collective,
    Copy,
    Fill,
    /// The runtime's own housekeeping.
    Runtime,
}

impl KernelRole {
    pub fn of(symbol: &[u8]) -> Self {
        let has = |part: &str| symbol.windows(part.len()).any(|window| window == part.as_bytes());
        match symbol.strip_prefix(b"__amd_rocclr_") {
            Some(rest) if rest.starts_with(b"copy") => Self::Copy,
            Some(rest) if rest.starts_with(b"fill") => Self::Fill,
            Some(_) => Self::Runtime,
            None if symbol.is_empty() => Self::Runtime,
            None if ["ncclDevKernel", "ncclKernel", "rccl_main_kernel", "mscclKernel"]
                .into_iter()
                .any(has) =>
            {
                Self::Collective
            }
            None => Self::Compute,
        }
    }
}
