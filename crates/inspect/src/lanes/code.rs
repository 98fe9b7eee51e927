//! The traced instructions of one process, and the breakpoints that lead to them.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use wavetap_debug::{CodeBreakpoint, CodeObjectId};

use super::listing::{Listing, Site};
use crate::error::Result;
use crate::session::Gpu;

/// All by loaded address.
#[derive(Debug, Default)]
pub struct Code {
    objects: BTreeSet<CodeObjectId>,
    sites: HashMap<u64, (CodeObjectId, Rc<Site>)>,
    breakpoints: HashMap<u64, (CodeObjectId, CodeBreakpoint)>,
    is_withdrawn: bool,
}

impl Code {
    /// Forgets the code objects that are gone, and returns those that are new.
    pub fn update(&mut self, gpu: &mut Gpu) -> Result<Vec<CodeObjectId>> {
        let loaded = BTreeSet::from_iter(gpu.code_objects()?);
        if !self.objects.is_subset(&loaded) {
            self.sites.retain(|_, (object, _)| loaded.contains(object));
            self.breakpoints.retain(|_, (object, _)| loaded.contains(object));
        }
        let new = loaded.difference(&self.objects).copied().collect();
        self.objects = loaded;
        Ok(new)
    }

    pub fn add(&mut self, gpu: &mut Gpu, object: CodeObjectId, start: u64, listing: Listing) -> Result<()> {
        for address in listing.entrances.iter().map(|offset| start + offset) {
            if let std::collections::hash_map::Entry::Vacant(place) = self.breakpoints.entry(address) {
                place.insert((object, gpu.insert_code_breakpoint(address)?));
            }
        }
        self.sites.extend(listing.sites.into_iter().map(|(offset, site)| (start + offset, (object, site))));
        Ok(())
    }

    /// Traces nothing that was added so far. Its breakpoints stay, as waves may be on their way to them.
    pub fn mute(&mut self) {
        self.sites.clear();
    }

    /// Takes the breakpoints out for good. No wave may move meanwhile.
    pub fn withdraw(&mut self, gpu: &mut Gpu) -> Result<()> {
        self.is_withdrawn = true;
        self.mute();
        let removals =
            self.breakpoints.values().map(|&(_, breakpoint)| gpu.remove_code_breakpoint(breakpoint));
        Ok(removals.collect::<Vec<_>>().into_iter().collect::<Result<(), _>>()?)
    }

    pub fn site(&self, address: u64) -> Option<&Rc<Site>> {
        self.sites.get(&address).map(|(_, site)| site)
    }

    /// Whether a breakpoint of ours is or was at `address`.
    pub fn had_breakpoint(&self, address: u64) -> bool {
        self.breakpoints.contains_key(&address)
    }

    pub fn breakpoint(&self, address: u64) -> Option<CodeBreakpoint> {
        self.breakpoints.get(&address).filter(|_| !self.is_withdrawn).map(|&(_, breakpoint)| breakpoint)
    }
}
