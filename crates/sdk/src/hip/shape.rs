//! Which of a call's arguments are a stream, a kernel or a range of memory, worked out from the
//! API description.

use std::ffi::CStr;

use once_cell::race::OnceBox;
use wavetap_abi::calls::{Call, Field};
use wavetap_calls::{Api, Data};

use super::memory;

/// The structs that configure a launch, and where both keep its stream.
const CONFIGS: [&CStr; 2] = [c"const hipLaunchConfig_t *", c"const HIP_LAUNCH_CONFIG *"];
const STREAM_IN_CONFIG: usize = 32;

/// An argument of eight bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Word(usize);

impl Word {
    #[inline]
    pub fn of(self, data: Data) -> u64 {
        u64::from_ne_bytes(data.argument(self.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StreamRole {
    /// The argument is where the new handle goes.
    Creates,
    Destroys,
    Uses,
    /// A null handle means the thread's own stream.
    UsesPerThread,
    /// The argument points to a launch's configuration.
    UsesConfigured,
}

impl StreamRole {
    #[inline]
    pub fn handle(self, argument: Word, data: Data) -> u64 {
        match self {
            Self::UsesConfigured => memory::member(argument, STREAM_IN_CONFIG, data).unwrap_or(0),
            _ => argument.of(data),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    pub stream: Option<(StreamRole, Word)>,
    /// The host function of the kernel that it launches.
    pub launches: Option<Word>,
    /// The destination, the source and the size of a copy between plain addresses.
    pub copies: Option<[Word; 3]>,
}

#[inline]
pub(super) fn of(api: Api, operation: u32) -> &'static Shape {
    static RUNTIME: OnceBox<Vec<Shape>> = OnceBox::new();
    const NONE: &Shape = &Shape { stream: None, launches: None, copies: None };
    let all = || Box::new(Api::HipRuntime.description().calls.iter().map(Shape::new).collect());
    if api == Api::HipRuntime {
        RUNTIME.get_or_init(all).get(operation as usize).unwrap_or(NONE)
    } else {
        NONE
    }
}

pub(super) fn argument(call: &Call, name: &str) -> Option<Word> {
    find(call, |argument| argument.name.to_bytes() == name.as_bytes())
}

fn find(call: &Call, is_it: impl Fn(&Field) -> bool) -> Option<Word> {
    call.arguments.iter().find(|argument| is_it(argument)).map(|argument| Word(argument.offset))
}

impl Shape {
    fn new(call: &Call) -> Self {
        let name = call.name.to_str().unwrap_or_default();
        let role = match name {
            "hipStreamDestroy" => StreamRole::Destroys,
            _ if name.ends_with("_spt") => StreamRole::UsesPerThread,
            _ => StreamRole::Uses,
        };
        let used = find(call, |argument| argument.ty.text == c"hipStream_t").map(|word| (role, word));
        let made = find(call, |argument| argument.ty.text == c"hipStream_t *")
            .map(|word| (StreamRole::Creates, word));
        let configured = find(call, |argument| CONFIGS.contains(&argument.ty.text))
            .map(|word| (StreamRole::UsesConfigured, word));
        let launches = find(call, |argument| argument.ty.text == c"const void *");
        let copies = || Some([argument(call, "dst")?, argument(call, "src")?, argument(call, "sizeBytes")?]);
        Self {
            stream: used.or(made).or(configured),
            launches: launches.filter(|_| name.contains("Launch")),
            copies: copies(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(has: impl Fn(&Shape) -> bool) -> Vec<&'static str> {
        let calls = Api::HipRuntime.description().calls.iter();
        calls
            .filter(|call| has(of(Api::HipRuntime, call.operation)))
            .map(|call| call.name.to_str().unwrap())
            .collect()
    }

    #[test]
    fn the_description_yields_the_calls_that_make_streams_launch_host_functions_and_copy_ranges() {
        let makers = names(|shape| matches!(shape.stream, Some((StreamRole::Creates, _))));
        assert!(makers.len() == 4 && makers.iter().all(|name| name.contains("StreamCreate")), "{makers:?}");
        let launchers = names(|shape| shape.launches.is_some());
        assert!(launchers.len() == 7 && !launchers.contains(&"hipLaunchHostFunc"), "{launchers:?}");
        let copiers = names(|shape| shape.copies.is_some());
        assert!(copiers.contains(&"hipMemcpyPeerAsync"));
        assert!(copiers.iter().all(|name| !["2D", "Array", "Symbol"].iter().any(|part| name.contains(part))));
    }
}
