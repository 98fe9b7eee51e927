//! The packets of a Perfetto trace: one sequence of track events, with interned names.

use super::wire::Message;
use crate::error::Result;
use crate::files::Buffered;
use crate::kinds::Group;

/// Field numbers, by message.
mod field {
    pub const TRACE_PACKET: u32 = 1;

    pub mod packet {
        pub const TIMESTAMP: u32 = 8;
        pub const SEQUENCE: u32 = 10;
        pub const EVENT: u32 = 11;
        pub const INTERNED: u32 = 12;
        pub const FLAGS: u32 = 13;
        pub const TRACK: u32 = 60;
    }

    pub mod interned {
        pub const CATEGORY: u32 = 1;
        pub const NAME: u32 = 2;
        pub const KEY: u32 = 3;
        pub const VALUE: u32 = 29;
        pub const ENTRY_ID: u32 = 1;
        pub const ENTRY_TEXT: u32 = 2;
    }

    pub mod event {
        pub const CATEGORY: u32 = 3;
        pub const ANNOTATION: u32 = 4;
        pub const TYPE: u32 = 9;
        pub const NAME: u32 = 10;
        pub const TRACK: u32 = 11;
        pub const FLOW: u32 = 47;
        pub const FLOW_END: u32 = 48;
    }

    pub mod annotation {
        pub const KEY: u32 = 1;
        pub const NUMBER: u32 = 3;
        pub const TEXT: u32 = 6;
        pub const INTERNED_TEXT: u32 = 17;
    }

    pub mod track {
        pub const UUID: u32 = 1;
        pub const NAME: u32 = 2;
        pub const PROCESS: u32 = 3;
        pub const THREAD: u32 = 4;
        pub const PARENT: u32 = 5;
        pub const PID: u32 = 1;
        pub const TID: u32 = 2;
        pub const THREAD_NAME: u32 = 5;
        pub const PROCESS_NAME: u32 = 6;
    }
}

const STATE_CLEARED: u64 = 1;
const STATE_NEEDED: u64 = 2;

const BEGIN: u64 = 1;
const END: u64 = 2;
const INSTANT: u64 = 3;

#[derive(Clone, Copy)]
pub struct Track(u64);

/// An interned name. 0 is none yet.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct NameId(u32);

#[derive(Clone, Copy)]
pub enum Category {
    Of(Group),
    /// A kernel's second slice, on its queue.
    Queue,
    /// A range's span on a GPU.
    GpuMarker,
    /// Stands for a call, as the start of an arrow.
    Launch,
    Note,
}

impl Category {
    const OWN: [(Self, &str); 4] = [
        (Self::Queue, "queue"),
        (Self::GpuMarker, "gpu_marker"),
        (Self::Launch, "launch"),
        (Self::Note, "note"),
    ];

    fn id(self) -> u64 {
        match self {
            Self::Queue => 1,
            Self::GpuMarker => 2,
            Self::Launch => 3,
            Self::Note => 4,
            Self::Of(group) => 5 + group as u64,
        }
    }
}

macro_rules! keys {
    ($($key:ident $text:literal)*) => {
        /// The name of an annotation.
        #[derive(Clone, Copy)]
        pub enum Key { $($key),* }

        const KEYS: &[&str] = &[$($text),*];
    };
}

keys! {
    Correlation "corr_id" Dispatch "dispatch_id" Queue "queue_id" Error "error_ns" Grid "grid_size"
    Workgroup "workgroup_size" Bytes "bytes" Source "src_agent" Destination "dst_agent" Agent "agent"
    Address "address" Result "result" State "state" Kind "kind" Count "count" Stack "stack"
}

/// A slice, or an instant if it has no end.
#[derive(Clone, Copy)]
pub struct Slice {
    pub track: Track,
    pub category: Category,
    pub name: NameId,
    pub start_ns: u64,
    pub end_ns: Option<u64>,
}

/// What an event has beyond its name.
pub struct Details<'m, 'b>(&'m mut Message<'b>);

impl Details<'_, '_> {
    #[inline(always)]
    pub fn number(&mut self, key: Key, value: impl Into<u64>) -> &mut Self {
        let (key, value) =
            ((field::annotation::KEY, key as u8 + 1), (field::annotation::NUMBER, value.into()));
        self.0.pair(field::event::ANNOTATION, key, value);
        self
    }

    pub fn text(&mut self, key: Key, value: &str) -> &mut Self {
        self.0.message(field::event::ANNOTATION, |it| {
            it.number(field::annotation::KEY, key as u64 + 1).text(field::annotation::TEXT, value);
        });
        self
    }

    /// `value` is from [`Packets::value`].
    pub fn interned(&mut self, key: Key, value: NameId) {
        self.0.message(field::event::ANNOTATION, |it| {
            it.number(field::annotation::KEY, key as u64 + 1);
            it.number(field::annotation::INTERNED_TEXT, value.0.into());
        });
    }

    pub fn arrow_from(&mut self, flow: u64) {
        self.0.fixed(field::event::FLOW, flow);
    }

    pub fn arrow_to(&mut self, flow: u64) {
        self.0.fixed(field::event::FLOW_END, flow);
    }
}

pub struct Packets {
    pub file: Buffered,
    tracks: u64,
    names: u32,
    flows: u64,
}

impl Packets {
    pub fn new(file: Buffered) -> Self {
        use field::interned::{CATEGORY, KEY};
        let mut packets = Self { file, tracks: 0, names: 0, flows: 0 };
        packets.packet(|packet| {
            packet.number(field::packet::FLAGS, STATE_CLEARED).message(field::packet::INTERNED, |it| {
                for group in Group::ALL {
                    intern(it, CATEGORY, Category::Of(group).id(), &group.name().to_lowercase());
                }
                Category::OWN.iter().for_each(|(category, text)| intern(it, CATEGORY, category.id(), text));
                KEYS.iter().zip(1..).for_each(|(text, id)| intern(it, KEY, id, text));
            });
        });
        packets
    }

    pub fn finish(mut self) -> Result {
        self.file.drain()
    }

    pub fn name(&mut self, text: &str) -> NameId {
        self.add_interned(field::interned::NAME, text)
    }

    /// A text that many annotations have.
    pub fn value(&mut self, text: &str) -> NameId {
        self.add_interned(field::interned::VALUE, text)
    }

    fn add_interned(&mut self, table: u32, text: &str) -> NameId {
        self.names += 1;
        let id = self.names;
        self.packet(|packet| {
            packet
                .number(field::packet::FLAGS, STATE_NEEDED)
                .message(field::packet::INTERNED, |it| intern(it, table, id.into(), text));
        });
        NameId(id)
    }

    pub fn flow(&mut self) -> u64 {
        self.flows += 1;
        self.flows
    }

    pub fn process(&mut self, pid: u32, name: &str) -> Track {
        self.descriptor(|track| {
            track.message(field::track::PROCESS, |it| {
                it.number(field::track::PID, pid.into()).text(field::track::PROCESS_NAME, name);
            });
        })
    }

    pub fn thread(&mut self, pid: u32, tid: u32, name: &str) -> Track {
        self.descriptor(|track| {
            track.message(field::track::THREAD, |it| {
                it.number(field::track::PID, pid.into()).number(field::track::TID, tid.into());
                it.text(field::track::THREAD_NAME, name);
            });
        })
    }

    pub fn track(&mut self, parent: Option<Track>, name: &str) -> Track {
        self.descriptor(|track| {
            track.text(field::track::NAME, name);
            if let Some(parent) = parent {
                track.number(field::track::PARENT, parent.0);
            }
        })
    }

    /// Writes both ends at once. Readers sort by time, and keep the file's order within one nanosecond,
    /// so the slices of a track must come in the order of their starts.
    #[inline(always)]
    pub fn slice(&mut self, slice: Slice, fill: impl FnOnce(&mut Details)) {
        self.open(if slice.end_ns.is_some() { BEGIN } else { INSTANT }, slice, fill);
        if let Some(end_ns) = slice.end_ns {
            self.end(slice.track, end_ns);
        }
    }

    /// Begins a slice whose end is not known yet.
    pub fn begin(&mut self, slice: Slice, fill: impl FnOnce(&mut Details)) {
        self.open(BEGIN, slice, fill);
    }

    #[inline(always)]
    pub fn end(&mut self, track: Track, time_ns: u64) {
        self.packet(|packet| {
            packet.number(field::packet::TIMESTAMP, time_ns).message(field::packet::EVENT, |event| {
                event.number(field::event::TYPE, END).number(field::event::TRACK, track.0);
            });
        });
    }

    #[inline(always)]
    fn open(&mut self, kind: u64, slice: Slice, fill: impl FnOnce(&mut Details)) {
        self.packet(|packet| {
            packet
                .number(field::packet::TIMESTAMP, slice.start_ns)
                .number(field::packet::FLAGS, STATE_NEEDED);
            packet.message(field::packet::EVENT, |event| {
                event.number(field::event::TYPE, kind).number(field::event::TRACK, slice.track.0);
                event.number(field::event::CATEGORY, slice.category.id());
                fill(&mut Details(event.number(field::event::NAME, slice.name.0.into())));
            });
        });
    }

    fn descriptor(&mut self, fill: impl FnOnce(&mut Message)) -> Track {
        self.tracks += 1;
        let uuid = self.tracks;
        self.packet(|packet| {
            packet.message(field::packet::TRACK, |track| fill(track.number(field::track::UUID, uuid)));
        });
        Track(uuid)
    }

    #[inline(always)]
    fn packet(&mut self, fill: impl FnOnce(&mut Message)) {
        Message(&mut self.file.bytes)
            .message(field::TRACE_PACKET, |packet| fill(packet.number(field::packet::SEQUENCE, 1)));
    }
}

fn intern(data: &mut Message, table: u32, id: u64, text: &str) {
    data.message(table, |entry| {
        entry.number(field::interned::ENTRY_ID, id).text(field::interned::ENTRY_TEXT, text);
    });
}
