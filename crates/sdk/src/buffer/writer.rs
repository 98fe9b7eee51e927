//! The two ways to write records: a thread's own lanes, and the lanes of the harvest.

use std::cell::RefCell;

use parking_lot::MutexGuard;
use smallvec::SmallVec;

use super::Buffer;
use super::delivery::Contents;
use super::lane::Lane;

pub(crate) trait Writer {
    /// `time` orders the record among those of other threads, and must not lie in the future.
    #[inline(always)]
    fn write<T: Copy>(&mut self, buffer: &'static Buffer, time: u64, kind: u32, record: T) {
        self.write_with(buffer, time, kind, || record);
    }

    /// The same, for hot paths: the record is made in its place.
    fn write_with<T: Copy>(
        &mut self,
        buffer: &'static Buffer,
        time: u64,
        kind: u32,
        record: impl FnOnce() -> T,
    );
}

/// Writes through the calling thread's own lane in each buffer. Call [`pace`](super::pace) afterwards.
pub(crate) struct ThreadWriter;

#[derive(Default)]
struct Lanes(RefCell<Vec<(&'static Contents, Lane)>>);

impl Drop for Lanes {
    fn drop(&mut self) {
        for (contents, lane) in self.0.take().into_iter().filter(|_| !crate::life::is_inert()) {
            contents.spare_lanes.lock().push(lane);
        }
    }
}

wavetap_preload::per_thread! { static LANES: Lanes; }

impl Writer for ThreadWriter {
    #[inline(always)]
    fn write_with<T: Copy>(
        &mut self,
        buffer: &'static Buffer,
        time: u64,
        kind: u32,
        record: impl FnOnce() -> T,
    ) {
        let contents = buffer.contents();
        let wake = LANES.with(
            #[inline(always)]
            |lanes| {
                // A signal handler has interrupted this thread's own write.
                let Ok(mut lanes) = lanes.0.try_borrow_mut() else {
                    contents.budget.count_dropped(1);
                    return false;
                };
                let position = lanes.iter().position(|(known, _)| std::ptr::eq(*known, contents));
                let position = position.unwrap_or_else(|| add_lane(&mut lanes, contents));
                lanes[position].1.write(buffer, contents, time, kind, record)
            },
        );
        if wake {
            buffer.deliver_soon();
        }
    }
}

#[cold]
fn add_lane(lanes: &mut Vec<(&'static Contents, Lane)>, contents: &'static Contents) -> usize {
    lanes.push((contents, contents.spare_lanes.lock().pop().unwrap_or_default()));
    lanes.len() - 1
}

/// Writes a batch of completions. Whichever thread harvests, they share one lane in each buffer.
#[derive(Default)]
pub(crate) struct SharedWriter {
    open: Option<(&'static Buffer, &'static Contents, MutexGuard<'static, Lane>)>,
    to_wake: SmallVec<[&'static Buffer; 4]>,
}

impl Writer for SharedWriter {
    #[inline(always)]
    fn write_with<T: Copy>(
        &mut self,
        buffer: &'static Buffer,
        time: u64,
        kind: u32,
        record: impl FnOnce() -> T,
    ) {
        let (_, contents, lane) = match &mut self.open {
            Some(open) if std::ptr::eq(open.0, buffer) => open,
            open => {
                *open = None;
                let contents = buffer.contents();
                open.insert((buffer, contents, contents.shared_lane.lock()))
            }
        };
        let wake = lane.write(buffer, contents, time, kind, record);
        if wake && !self.to_wake.iter().any(|known| std::ptr::eq(*known, buffer)) {
            self.to_wake.push(buffer);
        }
    }
}

impl Drop for SharedWriter {
    fn drop(&mut self) {
        self.open = None;
        self.to_wake.iter().for_each(|buffer| buffer.deliver_soon());
    }
}
