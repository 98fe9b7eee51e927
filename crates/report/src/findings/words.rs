//! What each finding says.

use super::Sum;
use super::evidence::{Blame, Evidence};
use crate::names::Names;
use crate::units::{bytes, counted, share, shortened, time};
use crate::{Cause, Finding, FindingKind};

const MOST_CAUSES: usize = 10;

pub fn explain(kind: FindingKind, sum: &Sum, names: &Names) -> Finding {
    let Evidence { count, cost_ns, amount, example, ref causes, .. } = sum.evidence;
    let (each, cost_each) = (amount / count.max(1), time(cost_ns / count.max(1)));
    let chief = causes.dearest(1).first().map(|cause| shortened(names.text(cause.0), 60)).unwrap_or_default();
    let (title, text, fix) = match kind {
        FindingKind::LaunchBound => (
            "Launch-bound",
            format!(
                "The GPU finished kernels faster than the host launched them. {} ran for {} on average, and \
                 it waited {cost_each} for each, most of all for {chief}.",
                counted(count, "kernel", "kernels"),
                time(each),
            ),
            "Fuse small kernels or give each more work, or record the sequence in a HIP graph and launch that.",
        ),
        FindingKind::NeedlessSync => (
            "Needless synchronisation",
            format!(
                "{} the host waited for the GPU, chiefly in {chief}, and then only launched the next kernel. \
                 That left the GPU idle for {cost_each} each time.",
                counted(count, "time", "times"),
            ),
            "Drop the wait, unless the host reads mapped or managed memory there. A stream keeps its own \
             order, and hipStreamWaitEvent orders two.",
        ),
        FindingKind::PageableCopies => (
            "Copies of pageable memory",
            format!(
                "{} moved {} to or from pageable memory, chiefly by {chief}. The runtime must pin or stage \
                 such memory each time, and the caller waited with no kernel running.",
                counted(count, "copy", "copies"),
                bytes(amount),
            ),
            "Get the buffer from hipHostMalloc, or pin it once with hipHostRegister, and use hipMemcpyAsync.",
        ),
        FindingKind::TinyCopies => (
            "Tiny copies",
            format!(
                "{} moved only {} on average, chiefly by {chief}. Each held the caller for {cost_each} with no \
                 kernel running, which at that size is mostly overhead.",
                counted(count, "copy", "copies"),
                bytes(each),
            ),
            "Gather them into one copy, pass small values as kernel arguments, or keep the data on the GPU.",
        ),
        FindingKind::AllocationInLoop => (
            "Allocation in a loop",
            format!(
                "{} memory was freed and then allocated again, {} on average. With no kernel running, that \
                 took {}.",
                counted(count, "time", "times"),
                bytes(each),
                listed(causes, names, "").join(", "),
            ),
            "Allocate once outside the loop and reuse the buffer, or use a pool such as hipMallocAsync's.",
        ),
        FindingKind::IdleGaps => (
            "Idle gaps",
            gaps(&sum.evidence, names),
            "Do that work while the GPU is busy: enqueue ahead before waiting, or prepare the next input on \
             another thread.",
        ),
    };
    let cause = |(name, cost_ns)| Cause { name: names.text(name).to_owned(), cost_ns };
    Finding {
        kind,
        title,
        text,
        fix,
        count,
        cost_ns,
        share: share(cost_ns, sum.active_ns),
        processes: sum.processes.clone(),
        causes: causes.dearest(MOST_CAUSES).into_iter().map(cause).collect(),
        example,
    }
}

/// The dearest few, down to a hundredth of the first.
fn listed(blame: &Blame, names: &Names, quote: &str) -> Vec<String> {
    let dearest = blame.dearest(3);
    let notable = dearest.iter().filter(|cause| cause.1 >= dearest[0].1 / 100);
    notable
        .map(|&(name, ns)| format!("{} in {quote}{}{quote}", time(ns), shortened(names.text(name), 60)))
        .collect()
}

fn gaps(evidence: &Evidence, names: &Names) -> String {
    let Evidence { count, cost_ns, amount, example, causes, ranges, .. } = evidence;
    let besides = match *amount {
        0 => "The".into(),
        ns => format!("Besides {} that other findings explain, the", time(ns)),
    };
    let mut spent = vec![format!("{} outside traced calls", time(cost_ns.saturating_sub(causes.total_ns())))];
    if causes.total_ns() >= cost_ns / 100 {
        spent.extend(listed(causes, names, ""));
    }
    let mut text = format!(
        "The GPU had nothing to do in {}, the longest {}. {besides} thread that ended {} spent {}.",
        counted(*count, "gap", "gaps"),
        time(example.end_ns - example.start_ns),
        if *count == 1 { "it" } else { "them" },
        spent.join(", "),
    );
    if ranges.total_ns() > 0 {
        let whole = if *amount == 0 { "" } else { " and over the whole of the gaps" };
        text += &format!(" By marker range{whole}, it spent {}.", listed(ranges, names, "\"").join(", "));
    }
    text
}
