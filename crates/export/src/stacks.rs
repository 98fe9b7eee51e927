//! Names for the return addresses of host call stacks, from the files that the process had loaded.
//!
//! A file is believed only if its build id is the one that was recorded. Otherwise a frame is shown
//! as its file and offset, which `addr2line` takes.

pub(crate) mod binary;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;

use wavetap_trace::{Module, Process, StackId};

use crate::names;

/// One function of a stack. A function that was inlined is a frame of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub function: Option<String>,
    /// The source file, and the line of the call in it.
    pub line: Option<(String, u32)>,
    /// The file name of the program or library.
    pub module: Option<String>,
    /// Within the call: by the module's own addresses, or by the process's if there is no module.
    pub address: u64,
}

impl Frame {
    pub fn file(&self) -> Option<&str> {
        self.line.as_ref().map(|(file, _)| file.as_str())
    }

    pub fn line_number(&self) -> Option<u32> {
        self.line.as_ref().map(|&(_, line)| line)
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.function.as_deref().unwrap_or("??"))?;
        if let Some((file, line)) = &self.line {
            write!(out, " at {file}:{line}")?;
        }
        match &self.module {
            Some(module) => write!(out, " ({module}+{:#x})", self.address),
            None => write!(out, " ({:#x})", self.address),
        }
    }
}

/// All the stacks of one process.
pub struct Stacks<'p> {
    process: &'p Process,
    frames: HashMap<u64, Vec<Frame>>,
}

impl<'p> Stacks<'p> {
    /// Reads each file that a stack leads into, once.
    pub fn new(process: &'p Process) -> Self {
        let returns: BTreeSet<u64> = process.stack_ids().flat_map(|id| process.stack(id)).collect();
        let (mut frames, mut by_module) = (HashMap::new(), BTreeMap::<usize, Vec<u64>>::new());
        let holders = holders(process.modules(), returns.clone());
        for address in returns {
            match holders.get(&address) {
                Some(&module) => by_module.entry(module).or_default().push(address),
                None => drop(frames.insert(address, vec![Frame { address, ..Frame::default() }])),
            }
        }
        for (module, returns) in by_module {
            let module = &process.modules()[module];
            let name = names::text(module.path.rsplit(|&byte| byte == b'/').next().unwrap_or_default());
            // A return address may already belong to the next line, or to the next function.
            let calls: Vec<_> =
                returns.iter().map(|it| it.wrapping_sub(module.bias).wrapping_sub(1)).collect();
            let mut found = binary::look_up(module, &calls).unwrap_or_default().into_iter();
            for (key, address) in returns.into_iter().zip(calls) {
                let found = found.next().unwrap_or_else(|| vec![Frame::default()]);
                let place = |frame| Frame { module: Some(name.clone().into_owned()), address, ..frame };
                frames.insert(key, found.into_iter().map(place).collect());
            }
        }
        Self { process, frames }
    }

    /// The innermost first.
    pub fn frames(&self, stack: StackId) -> impl Iterator<Item = &Frame> {
        self.process.stack(stack).filter_map(|address| self.frames.get(&address)).flatten()
    }

    /// Every frame of every stack, with the stack's number and the frame's depth.
    pub fn rows(&self) -> impl Iterator<Item = (u32, u32, &Frame)> {
        let of_stack =
            |stack: StackId| self.frames(stack).zip(0..).map(move |(frame, depth)| (stack.0, depth, frame));
        self.process.stack_ids().flat_map(of_stack)
    }

    /// A line for each frame.
    pub fn text(&self, stack: StackId) -> String {
        self.frames(stack).map(Frame::to_string).collect::<Vec<_>>().join("\n")
    }
}

/// The place of the module that holds each address. It has none where one library was unloaded and
/// another took its place: a guess could be wrong.
fn holders(modules: &[Module], mut addresses: BTreeSet<u64>) -> HashMap<u64, usize> {
    let (mut holders, mut seen) = (HashMap::new(), HashSet::new());
    for (place, it) in modules.iter().enumerate() {
        if it.start < it.end && seen.insert((it.start, it.end, it.bias, &it.path, &it.build_id)) {
            for address in Vec::from_iter(addresses.range(it.start..it.end).copied()) {
                if holders.insert(address, place).is_some() {
                    holders.remove(&address);
                    addresses.remove(&address);
                }
            }
        }
    }
    holders
}
