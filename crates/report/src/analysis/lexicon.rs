//! The name and role behind each of a process's ids, worked out at its first use.

use wavetap_trace::{Direction, FunctionId, KernelId, Process, TextId};

use crate::names::{Kind, NameId, Names};
use crate::role::{CallRole, KernelRole};

pub struct Lexicon<'a> {
    process: &'a Process,
    functions: Vec<Option<(NameId, CallRole)>>,
    kernels: Vec<Option<(NameId, KernelRole)>>,
    texts: Vec<Option<NameId>>,
    directions: [Option<NameId>; 5],
}

impl<'a> Lexicon<'a> {
    pub fn new(process: &'a Process) -> Self {
        Self {
            process,
            functions: vec![None; process.functions().len()],
            kernels: vec![None; process.kernels().len()],
            texts: vec![None; process.text_count()],
            directions: Default::default(),
        }
    }

    pub fn function(&mut self, names: &mut Names, id: FunctionId) -> (NameId, CallRole) {
        *self.functions[id.index()].get_or_insert_with(|| {
            let function = self.process.function(id);
            let role = CallRole::of(function);
            (names.id(role.kind(), &function.name), role)
        })
    }

    /// A kernel that copies has the name of an unknown direction, for its call to better.
    pub fn kernel(&mut self, names: &mut Names, id: KernelId) -> (NameId, KernelRole) {
        *self.kernels[id.index()].get_or_insert_with(|| {
            let symbol = &self.process.kernel(id).name;
            match KernelRole::of(symbol) {
                KernelRole::Copy => (names.id(Kind::Copy, words(Direction::Unknown)), KernelRole::Copy),
                KernelRole::Fill => (names.id(Kind::Copy, "fill"), KernelRole::Fill),
                role => (names.kernel(symbol), role),
            }
        })
    }

    pub fn text(&mut self, names: &mut Names, id: TextId) -> NameId {
        *self.texts[id.index()].get_or_insert_with(|| names.marker(self.process.text(id)))
    }

    pub fn direction(&mut self, names: &mut Names, direction: Direction) -> NameId {
        *self.directions[direction as usize].get_or_insert_with(|| names.id(Kind::Copy, words(direction)))
    }
}

fn words(direction: Direction) -> &'static str {
    match direction {
        Direction::Unknown => "unknown direction",
        Direction::HostToHost => "host to host",
        Direction::HostToDevice => "host to device",
        Direction::DeviceToHost => "device to host",
        Direction::DeviceToDevice => "device to device",
    }
}
