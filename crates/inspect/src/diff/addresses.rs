//! Tells the differences that come of where memory happened to lie from those that matter.
//!
//! A trace shows 32 bits at a time and says nothing of types, so this follows one wave's values in
//! both runs. A difference is put down to addresses if it is
//! - in two adjacent registers that, in both runs, point to the same place in a page of user memory;
//! - in a scalar register that the function was entered with, such as its place in scratch memory;
//! - computed from such a difference. What is loaded through an address is not, unless it was stored before.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::parse::Line;

/// Where Linux puts programs, heaps, mappings and stacks when it randomises them.
const USER_MEMORY: RangeInclusive<u64> = 0x5500_0000_0000..=0x7fff_ffff_ffff;
const PAGE: u64 = 4096;

/// A register's value in the first run and in the second.
type Both = [u64; 2];

/// A register that a line names.
#[derive(Clone, Copy)]
pub struct Named<'t> {
    pub name: &'t str,
    pub values: Both,
}

#[derive(Default)]
pub struct Addresses<'t> {
    /// Each register's last values that were put down to addresses.
    held: HashMap<&'t str, Both>,
    stored: HashSet<Both>,
}

pub fn pair_up<'t>(first: &Line<'t>, second: &Line<'t>) -> Vec<Named<'t>> {
    first.values().zip(second.values()).map(|((name, a), (_, b))| Named { name, values: [a, b] }).collect()
}

fn is_pointer(low: Both, high: Both) -> bool {
    let [a, b] = [0, 1].map(|run| high[run] << 32 | low[run]);
    USER_MEMORY.contains(&a) && USER_MEMORY.contains(&b) && a % PAGE == b % PAGE
}

/// The name of the register after a numbered one.
fn successor(name: &str) -> Option<String> {
    let (file, number) = name.split_at_checked(1)?;
    Some(format!("{file}{}", number.parse::<u16>().ok()?.checked_add(1)?))
}

fn reaches_memory(instruction: &str) -> bool {
    let families =
        ["global_", "flat_", "scratch_", "buffer_", "tbuffer_", "ds_", "s_load", "s_buffer", "s_store"];
    families.iter().any(|family| instruction.starts_with(family)) || instruction.starts_with("s_atomic")
}

fn stores(instruction: &str) -> bool {
    let mnemonic = instruction.split(' ').next().unwrap_or_default();
    mnemonic.contains("_store") || mnemonic.contains("_write")
}

/// How many of a line's registers, from the first, it writes.
fn results(instruction: &str) -> usize {
    let is_sink = ["s_cmp", "s_bitcmp", "s_setpc", "s_setreg"].iter().any(|it| instruction.starts_with(it));
    let is_silent_atomic = instruction.contains("_atomic") && !instruction.contains(" glc");
    if is_sink || is_silent_atomic || reaches_memory(instruction) && stores(instruction) {
        return 0;
    }
    let first = instruction.split([' ', ',']).nth(1).unwrap_or_default();
    let range = first.trim_end_matches(']').split_once('[').and_then(|(_, range)| range.split_once(':'));
    let more = range.and_then(|(low, high)| high.parse::<u16>().ok()?.checked_sub(low.parse().ok()?));
    usize::from(more.unwrap_or(0)) + 1
}

impl<'t> Addresses<'t> {
    /// Looks ahead for the registers that the wave reads before it writes them, as the halves of an
    /// argument may never stand in one line.
    pub fn new(first: &[Line<'t>], second: &[Line<'t>]) -> Self {
        let mut inputs = HashMap::new();
        for (a, b) in first.iter().zip(second).take_while(|(a, b)| a.place == b.place) {
            let named = pair_up(a, b);
            let (written, read) = named.split_at(results(a.instruction).min(named.len()));
            read.iter().for_each(|it| _ = inputs.entry(it.name).or_insert(Some(it.values)));
            written.iter().for_each(|it| _ = inputs.entry(it.name).or_insert(None));
        }
        let is_from_entry = first.first().is_some_and(|line| line.place.ends_with("+0"));
        let mut this = Self::default();
        for (&name, low) in inputs.iter().filter_map(|(name, values)| Some((name, (*values)?))) {
            let next = successor(name);
            if is_from_entry && name.starts_with('s') {
                this.held.insert(name, low);
            }
            if let Some((&next, &Some(high))) = next.and_then(|next| inputs.get_key_value(next.as_str()))
                && is_pointer(low, high)
            {
                this.held.extend([(name, low), (next, high)]);
            }
        }
        this
    }

    /// Takes in the next line, and returns the registers whose difference is not one of addresses.
    pub fn unexplained(&mut self, instruction: &str, named: &[Named<'t>]) -> Vec<Named<'t>> {
        let differs = |it: &Named<'_>| it.values[0] != it.values[1];
        if !named.iter().any(differs) {
            return Vec::new();
        }
        let (is_memory, written) = (reaches_memory(instruction), results(instruction));
        let fetches = is_memory || instruction.starts_with("v_readlane");
        let is_known = |(place, it): (usize, &Named<'t>)| {
            self.held.get(it.name) == Some(&it.values)
                || fetches && place < written && self.stored.contains(&it.values)
        };
        let mut explained: Vec<_> = named.iter().enumerate().map(is_known).collect();
        for (place, pair) in named.windows(2).enumerate() {
            if successor(pair[0].name).as_deref() == Some(pair[1].name)
                && is_pointer(pair[0].values, pair[1].values)
            {
                explained[place..][..2].fill(true);
            }
        }
        let reads_an_address = named.iter().zip(&explained).skip(written).any(|(it, &is)| is && differs(it));
        if reads_an_address && !is_memory {
            explained.fill(true);
        }
        // Results come first in a line and last in time.
        for (it, _) in named.iter().zip(&explained).rev().filter(|&(it, &is)| is && differs(it)) {
            self.held.insert(it.name, it.values);
            self.stored.extend(stores(instruction).then_some(it.values));
        }
        named
            .iter()
            .zip(explained)
            .filter(|(it, is_address)| differs(it) && !is_address)
            .map(|(it, _)| *it)
            .collect()
    }
}
