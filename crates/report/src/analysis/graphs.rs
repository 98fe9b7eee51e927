//! Streams whose work is being recorded into a graph. Calls on them launch and copy nothing.

use wavetap_trace::Call;

use crate::role::CallRole;

/// A trace with holes may lack the ends.
const MOST_OPEN: usize = 64;

/// The thread and the stream of each recording, the oldest first.
#[derive(Debug, Default)]
pub struct Recordings(Vec<(u32, u32)>);

impl Recordings {
    /// What the call really does. Any stream that the recording thread uses is taken to have joined.
    pub fn follow(&mut self, call: &Call, role: CallRole) -> CallRole {
        match role {
            CallRole::BeginCapture if call.result == 0 => {
                self.0.drain(..self.0.len().saturating_sub(MOST_OPEN - 1));
                self.0.push((call.thread, call.stream));
            }
            CallRole::EndCapture => self.0.retain(|&(_, stream)| stream != call.stream),
            CallRole::Launch | CallRole::Copy { blocks: false } | CallRole::Fill
                if self.0.iter().any(|&(thread, stream)| thread == call.thread || stream == call.stream) =>
            {
                return CallRole::OtherHip;
            }
            _ => {}
        }
        role
    }
}
