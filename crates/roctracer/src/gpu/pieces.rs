//! Joins the pieces of one copy or fill into one record.
//!
//! HIP stages a large copy in chunks, and may fill an unaligned range with three kernels. The record
//! is complete when the call has returned and each piece has arrived, in whichever order.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::Command;
use super::cause::Transfer;
use crate::fork;
use crate::pool::{Batch, PoolId};
use crate::records::Activity;

struct Whole {
    generation: u32,
    pool: PoolId,
    transfer: Transfer,
    /// The pieces that have been submitted and have not arrived.
    missing: u32,
    has_returned: bool,
    /// What has arrived, and is not in the pool yet.
    joined: Option<Activity>,
}

/// By the call's correlation id.
static WHOLES: Mutex<BTreeMap<u64, Whole>> = Mutex::new(BTreeMap::new());

/// A piece is being submitted. Returns whether it is to be passed to [`arrived`].
pub(super) fn expect(correlation_id: u64, pool: PoolId, transfer: Transfer) -> bool {
    let Some(mut wholes) = fork::lock(&WHOLES) else { return false };
    let new = Whole {
        generation: fork::generation(),
        pool,
        transfer,
        missing: 0,
        has_returned: false,
        joined: None,
    };
    wholes.entry(correlation_id).or_insert(new).missing += 1;
    true
}

/// `piece` is `None` if the work turned out to be no transfer.
pub(super) fn arrived(batch: &mut Batch, correlation_id: u64, piece: Option<Activity>) {
    change(batch, correlation_id, |whole| {
        whole.missing -= 1;
        whole.joined = whole.joined.into_iter().chain(piece).reduce(join);
    });
}

pub(super) fn no_more(correlation_id: u64) {
    let mut batch = Batch::default();
    change(&mut batch, correlation_id, |whole| whole.has_returned = true);
    batch.post();
}

/// For a flush. A piece that HSA refused never arrives, and must not hold the others back.
pub(crate) fn release_held() {
    let (mut batch, Some(mut wholes)) = (Batch::default(), fork::lock(&WHOLES)) else { return };
    wholes.retain(|_, whole| whole.generation == fork::generation());
    wholes.values_mut().filter(|whole| whole.has_returned).for_each(|whole| whole.release(&mut batch));
    drop(wholes);
    batch.post();
}

fn change(batch: &mut Batch, correlation_id: u64, change: impl FnOnce(&mut Whole)) {
    let Some(mut wholes) = fork::lock(&WHOLES) else { return };
    let Some(whole) = wholes.get_mut(&correlation_id) else { return };
    change(whole);
    if whole.has_returned && whole.missing == 0 {
        whole.release(batch);
        wholes.remove(&correlation_id);
    }
}

fn join(first: Activity, second: Activity) -> Activity {
    // A piece that the GPU did not time starts and ends at 0.
    let begin_ns = [first.begin_ns, second.begin_ns].into_iter().filter(|&ns| ns != 0).min().unwrap_or(0);
    Activity {
        begin_ns,
        end_ns: first.end_ns.max(second.end_ns),
        detail: first.detail + second.detail,
        ..first
    }
}

impl Whole {
    fn release(&mut self, batch: &mut Batch) {
        let Some(joined) = self.joined.take() else { return };
        let command = self.transfer.command.unwrap_or(Command(joined.kind));
        let command = if self.transfer.is_rectangle { command.rectangular() } else { command };
        batch.add(
            self.pool,
            Activity { kind: command.0, detail: self.transfer.bytes.unwrap_or(joined.detail), ..joined },
        );
        // If more follows in a record of its own, the bytes have been counted.
        self.transfer.bytes = self.transfer.bytes.map(|_| 0);
    }
}
