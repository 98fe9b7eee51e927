//! GPU time by marker range. Work is charged to the path of ranges that it was enqueued in, and the
//! paths are summed for each name at the end.

use std::mem;

use rustc_hash::FxHashMap;
use wavetap_trace::{Marker, RangeRef};

use crate::names::NameId;

const MOST_PATHS: usize = 1 << 17;
/// How many ranges, at least, may begin between work's enqueue and its start.
const REMEMBERED: usize = 1 << 17;
const DEEPEST: usize = 1 << 10;

type PathId = u32;

#[derive(Clone, Copy, Debug)]
struct Path {
    name: NameId,
    parent: Option<PathId>,
    count: u64,
    gpu_ns: u64,
}

#[derive(Clone, Copy, Debug)]
struct Open {
    correlation: u64,
    end_ns: u64,
    path: PathId,
}

#[derive(Debug, Default)]
pub struct Ranges {
    paths: Vec<Path>,
    ids: FxHashMap<(Option<PathId>, NameId), PathId>,
    threads: FxHashMap<u32, Vec<Open>>,
    /// The paths of closed ranges, by correlation id: the newer ones, then the older.
    closed: [FxHashMap<u64, PathId>; 2],
}

impl Ranges {
    pub fn push(&mut self, range: &Marker, name: NameId) {
        let open = self.threads.entry(range.thread).or_default();
        while let Some(ended) = open.pop_if(|top| top.end_ns <= range.start_ns) {
            if self.closed[0].len() >= REMEMBERED {
                self.closed[1] = mem::take(&mut self.closed[0]);
            }
            self.closed[0].insert(ended.correlation, ended.path);
        }
        open.truncate(DEEPEST);
        let parent = open.last().map(|open| open.path);
        let path = self.path(parent, name);
        let end_ns = range.end_ns.unwrap_or(u64::MAX);
        self.threads.entry(range.thread).or_default().push(Open {
            correlation: range.correlation,
            end_ns,
            path,
        });
    }

    fn path(&mut self, parent: Option<PathId>, name: NameId) -> PathId {
        let known = self.ids.get(&(parent, name)).copied();
        // With no room for another path, the work still counts for the ranges around this one.
        known.or(parent.filter(|_| self.paths.len() >= MOST_PATHS)).unwrap_or_else(|| {
            let id = self.paths.len() as PathId;
            self.paths.push(Path { name, parent, count: 0, gpu_ns: 0 });
            self.ids.insert((parent, name), id);
            id
        })
    }

    pub fn charge(&mut self, thread: u32, range: RangeRef, name: NameId, gpu_ns: u64) {
        let open = self.threads.get(&thread).into_iter().flatten();
        let found = open.rev().find(|open| open.correlation == range.correlation).map(|open| open.path);
        let found = found.or_else(|| self.closed.iter().find_map(|it| it.get(&range.correlation).copied()));
        let id = found.unwrap_or_else(|| self.path(None, name));
        let path = &mut self.paths[id as usize];
        (path.count, path.gpu_ns) = (path.count + 1, path.gpu_ns.saturating_add(gpu_ns));
    }

    /// Gives each charge once to every name on its path, however often a recursive range has it there.
    pub fn settle(self, mut give: impl FnMut(NameId, u64, u64)) {
        let mut names = Vec::new();
        for path in self.paths.iter().filter(|path| path.count > 0) {
            let outwards = std::iter::successors(Some(path), |path| Some(&self.paths[path.parent? as usize]));
            names.clear();
            names.extend(outwards.map(|path| path.name));
            names.sort_unstable();
            names.dedup();
            names.iter().for_each(|&name| give(name, path.count, path.gpu_ns));
        }
    }
}
