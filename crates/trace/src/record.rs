//! The records of a file. Each has a time, an id, its kind's numbers, and maybe a text.
//!
//! A kind's code and the order of its fields are permanent. New fields go at the end, and 0 must
//! mean "not known", because that is what older files give.

/// The most numbers that a record can have.
pub(crate) const MAX_FIELDS: usize = 20;

pub trait Record: Copy {
    const KIND: u8;
    /// Whether a record of this kind stands for an event, when losses are counted.
    const IS_EVENT: bool = Self::KIND >= 16 && Self::KIND < 24;
    type Fields: AsRef<[u64]>;

    fn fields(self) -> Self::Fields;
    fn from_fields(fields: &[u64; MAX_FIELDS]) -> Self;
}

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident = $kind:literal { $($field:ident),* })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct $name {
                $(pub $field: u64,)*
            }

            impl Record for $name {
                const KIND: u8 = $kind;
                type Fields = [u64; <[&str]>::len(&[$(stringify!($field)),*])];

                #[inline]
                fn fields(self) -> Self::Fields {
                    [$(self.$field),*]
                }

                #[inline]
                fn from_fields(fields: &[u64; MAX_FIELDS]) -> Self {
                    let [$($field,)* ..] = *fields;
                    Self { $($field),* }
                }
            }
        )*

        /// Each kind's code, name and fields.
        pub const KINDS: &[(u8, &str, &[&str])] = &[$(($kind, stringify!($name), &[$(stringify!($field)),*])),*];
    };
}

records! {
    /// The start of a text that is too long for one record. The next record has the rest.
    More = 1 {}
    /// The lane's next records are from the thread with this id.
    Switch = 2 {}

    /// Id: the pid. Text: the host and the command's words, with a 0 between them. `rank` is one more than the rank.
    Process = 3 { parent, rank, ranks }
    Anchor = 4 { realtime_ns, error_ns }
    /// Id: the handle. Text: its four names, with a 0 between them. `hip_device` is one more than the number.
    Agent = 5 { kind, node, logical_node, index, hip_device }
    /// Id: the agent's handle. Text: the property's name.
    Property = 6 { value }
    /// Text: the name. A later record replaces an earlier one.
    Thread = 7 {}
    /// Text: the URI.
    CodeObject = 8 { agent, load_base, load_size, load_delta }
    /// Text: the symbol.
    Kernel = 9 {
        code_object, object, kernarg_segment_bytes, kernarg_alignment, group_segment_bytes,
        private_segment_bytes, sgprs, vgprs, accum_vgprs
    }
    /// Id: what calls know it by. Text: the name.
    Function = 10 { domain, operation }
    /// Id: the first address. Text: the path, a 0 and the build id.
    Module = 11 { end, bias }
    /// Text: the name.
    Label = 12 { of }
    /// Text: the version of the wavetap that wrote the file. The fields are the halves of the host's boot id.
    Recorder = 13 { boot_high, boot_low }
    /// Id: the handle of an agent whose counter has samples.
    Counter = 14 { nominal_hz }
    /// Id: the tick, which was read between the record's time and `width_ns` later.
    Sample = 15 { width_ns, counter }

    /// Id: the correlation id. Text: return addresses of 8 bytes, the innermost first.
    Call = 16 { function, stream, ancestor, bytes, direction, host_memory }
    /// Of this and the next two, the id is the correlation id and the text is the message.
    Mark = 17 {}
    Push = 18 {}
    Start = 19 {}
    /// `thread` is 0 for the lane's own.
    Dispatch = 20 {
        correlation, kernel, agent, queue, stream, grid_x, workgroup_x, grid_y, workgroup_y, grid_z,
        workgroup_z, group_segment_bytes, private_segment_bytes, thread
    }
    Transfer = 21 { correlation, direction, source, destination, bytes, stream, thread }
    Allocation = 22 { correlation, action }
    Scratch = 23 { correlation, action, agent, queue, flags }

    /// The records from here on end the one above that has the same id.
    Return = 24 { result }
    Pop = 26 {}
    Stop = 27 {}
    /// Time: the end on the GPU, as it was placed live. It was seen to be finished `unseen_ns` later.
    DispatchEnd = 28 { duration_ns, error_ns, untimed, end_tick, ticks, unseen_ns, signals }
    TransferEnd = 29 { duration_ns, error_ns, untimed, end_tick, ticks, unseen_ns, signals, counter }
    AllocationEnd = 30 { address, bytes, agent }
    ScratchEnd = 31 { bytes }
}

/// The `untimed` of a copy that the runtime refused to begin. Such a copy is no event.
pub const REFUSED: u64 = 2;

/// The bits of an end's `signals`: the work may have waited for other work, and other work for it.
pub const MAY_HAVE_WAITED: u64 = 1;
pub const MAY_BE_AWAITED: u64 = 2;

/// How many fields each kind has. An unknown kind may have any number.
pub(crate) const FIELD_COUNTS: [u8; 128] = {
    let (mut counts, mut row) = ([u8::MAX; 128], 0);
    while row < KINDS.len() {
        counts[KINDS[row].0 as usize] = KINDS[row].2.len() as u8;
        row += 1;
    }
    counts
};

/// What a beginning's kind is less than its ending's.
pub(crate) const ENDING_OFFSET: u8 = 8;

/// The place of `end_tick` among a kind's fields, if it has one.
#[inline(always)]
pub(crate) fn tick_field(kind: u8) -> Option<usize> {
    matches!(kind, DispatchEnd::KIND | TransferEnd::KIND).then_some(3)
}
