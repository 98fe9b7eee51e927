//! The operations of `AMDKFD_IOC_DBG_TRAP`, and the messages that carry them and their answers.

use crate::Errno;

/// No message has a longer list. A snapshot of all of a process's queues fits.
pub const LONGEST_LIST: usize = 8192;

/// KFD's, in its order, and then the two that stand for the kernel's access to GPU memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Enable,
    Disable,
    SendRuntimeEvent,
    SetExceptionsEnabled,
    SetWaveLaunchOverride,
    SetWaveLaunchMode,
    SuspendQueues,
    ResumeQueues,
    SetAddressWatch,
    ClearAddressWatch,
    SetFlags,
    QueryDebugEvent,
    QueryExceptionInfo,
    QueueSnapshot,
    DeviceSnapshot,
    /// Asks for the [`Stretch`] around an address.
    Translate,
    /// Sent by the device, unasked: the translations so far no longer hold.
    ForgetTranslations,
}

impl Operation {
    const ALL: [Self; 17] = {
        use Operation::*;
        [
            Enable,
            Disable,
            SendRuntimeEvent,
            SetExceptionsEnabled,
            SetWaveLaunchOverride,
            SetWaveLaunchMode,
            SuspendQueues,
            ResumeQueues,
            SetAddressWatch,
            ClearAddressWatch,
            SetFlags,
            QueryDebugEvent,
            QueryExceptionInfo,
            QueueSnapshot,
            DeviceSnapshot,
            Translate,
            ForgetTranslations,
        ]
    };

    pub fn of_kfd(number: u32) -> Option<Self> {
        Self::ALL.get(number as usize).copied().filter(|&operation| operation <= Self::DeviceSnapshot)
    }

    pub fn needs_runtime(self) -> bool {
        (Self::SetWaveLaunchOverride..=Self::ClearAddressWatch).contains(&self)
    }
}

/// A range of GPU addresses, and where the target's address space has its first byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub start: u64,
    pub end: u64,
    pub host: u64,
}

/// A request, which becomes its own answer, as an ioctl's argument does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub operation: Operation,
    /// The operation's structure in `kfd_ioctl.h`. A 64-bit field takes two.
    pub fields: [u32; 6],
    /// Stands for the memory that the structure points at. A queue's id takes a whole word.
    pub list: Vec<u64>,
    pub status: Result<u32, Errno>,
}

pub fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

impl Message {
    pub const HEADER_WORDS: usize = 4;

    /// A request whose first field has 64 bits.
    pub fn new(operation: Operation, first: u64) -> Self {
        let mut message = Self { operation, fields: [0; 6], list: Vec::new(), status: Ok(0) };
        message.set_wide(0, first);
        message
    }

    /// The 64-bit field that starts at `fields[index]`.
    pub fn wide(&self, index: usize) -> u64 {
        pair(self.fields[index], self.fields[index + 1])
    }

    pub fn set_wide(&mut self, index: usize, value: u64) {
        (self.fields[index], self.fields[index + 1]) = (value as u32, (value >> 32) as u32);
    }

    pub fn encode(&self) -> Vec<u64> {
        let status = self.status.unwrap_or_else(|Errno(code)| -code as u32);
        [&[pair(self.operation as u32, status), self.wide(0), self.wide(2), self.wide(4)], &self.list[..]]
            .concat()
    }

    pub fn decode(words: &[u64]) -> Option<Self> {
        let (&[head, first, second, third], list) = words.split_first_chunk()?;
        let status = (head >> 32) as i32;
        let mut message = Self::new(*Operation::ALL.get(head as u32 as usize)?, first);
        message.set_wide(2, second);
        message.set_wide(4, third);
        message.list = list.to_vec();
        message.status = u32::try_from(status).map_err(|_| Errno(status.wrapping_neg()));
        Some(message)
    }
}
