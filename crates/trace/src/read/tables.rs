//! What a process's events refer to, and the way from a file's ids to places in these tables.

use super::hash::{Interner, Map};
use crate::Fault;
use crate::codec::Raw;
use crate::layout::LATEST_NS;
use crate::model::*;
use crate::record::{self, Record};

/// How many things of one sort may lack a definition and still be told apart.
const MOST_UNDEFINED: usize = 4096;
pub(super) const TOO_MANY_UNDEFINED: Fault = Fault::Limit(
    "4,096 agents, kernels or functions without a definition: the events of the others are left out",
);
/// Readers search these lists, and an entry takes far more memory than its record. No process has so many
/// agents or counters, no agent so many properties, and Linux lets no command have so many words.
const MOST_ENTRIES: usize = 4096;
const TOO_MANY_ENTRIES: Fault =
    Fault::Limit("4,096 agents, counters or properties of one agent: the rest are left out");
const MOST_WORDS: usize = 1 << 20;
const TOO_MANY_WORDS: Fault = Fault::Limit("1,048,576 words in a command: the rest are left out");

#[derive(Debug, Default)]
pub(super) struct Table<T> {
    pub rows: Vec<T>,
    places: Map<u64, u32>,
    undefined: usize,
}

impl<T> Table<T> {
    fn define(&mut self, id: u64, row: T) {
        match self.places.get(&id) {
            Some(&place) => self.rows[place as usize] = row,
            None => {
                self.places.insert(id, self.rows.len() as u32);
                self.rows.push(row);
            }
        }
    }

    /// Gives `id` a blank row if it has none.
    fn require(&mut self, id: u64, blank: impl FnOnce() -> T) {
        if self.undefined < MOST_UNDEFINED && !self.places.contains_key(&id) {
            self.undefined += 1;
            self.define(id, blank());
        }
    }

    #[inline]
    pub fn place(&self, id: u64) -> Option<u32> {
        self.places.get(&id).copied()
    }
}

#[derive(Debug, Default)]
pub(super) struct Tables {
    pub identity: Identity,
    pub anchors: Vec<Anchor>,
    /// The handle and the nominal rate of each agent whose counter has samples.
    pub counters: Vec<(u64, u64)>,
    pub agents: Table<Agent>,
    pub threads: Table<Thread>,
    pub kernels: Table<Kernel>,
    pub functions: Table<Function>,
    pub code_objects: Vec<CodeObject>,
    pub modules: Vec<Module>,
    pub labels: Vec<Label>,
    pub texts: Interner,
    pub stacks: Interner,
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn one_less(number: u64) -> Option<u32> {
    (number as u32).checked_sub(1)
}

impl Tables {
    /// Takes in a definition, or as much of it as the limits allow.
    pub fn define(&mut self, raw: &Raw, text: &[u8]) -> Result<(), Fault> {
        let has_room = |entries: usize| if entries < MOST_ENTRIES { Ok(()) } else { Err(TOO_MANY_ENTRIES) };
        let (id, mut parts) = (raw.id, text.split(|&byte| byte == 0));
        let mut part = || string(parts.next().unwrap_or_default());
        match raw.kind {
            record::Process::KIND => {
                let record::Process { parent, rank, ranks } = raw.get();
                self.identity = Identity {
                    pid: id as u32,
                    parent: parent as u32,
                    host: part(),
                    rank: one_less(rank),
                    ranks: (ranks != 0).then_some(ranks as u32),
                    command: parts.by_ref().take(MOST_WORDS).map(<[u8]>::to_vec).collect(),
                    start_ns: raw.time.min(LATEST_NS),
                    ..std::mem::take(&mut self.identity)
                };
                if parts.next().is_some() {
                    return Err(TOO_MANY_WORDS);
                }
            }
            record::Recorder::KIND => {
                let record::Recorder { boot_high, boot_low } = raw.get();
                let boot_id = u128::from(boot_high) << 64 | u128::from(boot_low);
                (self.identity.boot_id, self.identity.recorder) =
                    ((boot_id != 0).then_some(boot_id), string(text));
            }
            record::Counter::KIND => {
                has_room(self.counters.len())?;
                self.counters.push((id, raw.get::<record::Counter>().nominal_hz));
            }
            record::Anchor::KIND => {
                let record::Anchor { realtime_ns, error_ns } = raw.get();
                self.anchors.push(Anchor { boottime_ns: raw.time, realtime_ns, error_ns });
            }
            record::Agent::KIND => {
                has_room(self.agents.rows.len())?;
                let agent: record::Agent = raw.get();
                let agent = Agent {
                    handle: id,
                    kind: AgentKind::from_code(agent.kind),
                    node: agent.node as u32,
                    logical_node: agent.logical_node as u32,
                    index: agent.index as u32,
                    hip_device: one_less(agent.hip_device),
                    name: part(),
                    vendor_name: part(),
                    product_name: part(),
                    model_name: part(),
                    properties: Vec::new(),
                };
                self.agents.define(id, agent);
            }
            record::Property::KIND => {
                if let Some(place) = self.agents.place(id) {
                    let record::Property { value } = raw.get();
                    let properties = &mut self.agents.rows[place as usize].properties;
                    has_room(properties.len())?;
                    properties.push((string(text), value));
                }
            }
            record::Thread::KIND => self.threads.define(id, Thread { id: id as u32, name: text.to_vec() }),
            record::CodeObject::KIND => {
                let record::CodeObject { agent, load_base, load_size, load_delta } = raw.get();
                let (uri, load_delta) = (text.to_vec(), load_delta as i64);
                self.code_objects.push(CodeObject {
                    id,
                    agent_handle: agent,
                    uri,
                    load_base,
                    load_size,
                    load_delta,
                });
            }
            record::Kernel::KIND => self.kernels.define(id, kernel(id, raw.get(), text)),
            record::Function::KIND => {
                let record::Function { domain, operation } = raw.get();
                let (domain, operation) = (Domain::from_code(domain), operation as u32);
                self.functions.define(id, Function { domain, operation, name: string(text) });
            }
            record::Module::KIND => {
                let record::Module { end, bias } = raw.get();
                let path = parts.next().unwrap_or_default().to_vec();
                let build_id = text.get(path.len() + 1..).unwrap_or_default().to_vec();
                self.modules.push(Module { path, start: id, end, bias, build_id });
            }
            record::Label::KIND => {
                let of = Named::from_code(raw.get::<record::Label>().of);
                self.labels.push(Label { of, id, name: text.to_vec() });
            }
            _ => return Err(Fault::UnknownKind),
        }
        Ok(())
    }

    /// Makes sure that everything an event's record refers to has a row.
    #[inline]
    pub fn require(&mut self, raw: &Raw, text: &[u8], thread: u32) {
        self.threads.require(thread.into(), || Thread { id: thread, name: Vec::new() });
        let mut agent = |handle| self.agents.require(handle, || Agent { handle, ..Agent::default() });
        match raw.kind {
            record::Call::KIND => {
                let blank = || Function { name: "(unknown)".into(), ..Function::default() };
                self.functions.require(raw.get::<record::Call>().function, blank);
                if !text.is_empty() {
                    self.stacks.add(text);
                }
            }
            record::Mark::KIND | record::Push::KIND | record::Start::KIND => drop(self.texts.add(text)),
            record::Dispatch::KIND => {
                let dispatch: record::Dispatch = raw.get();
                agent(dispatch.agent);
                self.kernels.require(dispatch.kernel, || Kernel { id: dispatch.kernel, ..Kernel::default() });
            }
            record::Transfer::KIND => {
                let copy: record::Transfer = raw.get();
                agent(copy.source);
                agent(copy.destination);
            }
            record::Scratch::KIND => agent(raw.get::<record::Scratch>().agent),
            _ => {}
        }
    }
}

fn kernel(id: u64, kernel: record::Kernel, name: &[u8]) -> Kernel {
    Kernel {
        id,
        code_object: kernel.code_object,
        name: name.to_vec(),
        object: kernel.object,
        kernarg_segment_bytes: kernel.kernarg_segment_bytes as u32,
        kernarg_alignment: kernel.kernarg_alignment as u32,
        group_segment_bytes: kernel.group_segment_bytes as u32,
        private_segment_bytes: kernel.private_segment_bytes as u32,
        sgprs: kernel.sgprs as u32,
        vgprs: kernel.vgprs as u32,
        accum_vgprs: kernel.accum_vgprs as u32,
    }
}
