//! The code objects that the runtime has loaded, which it lists as a dynamic linker would.

use std::collections::BTreeSet;

use super::unless_exited;
use crate::*;

const R_MAP: u64 = 8;
const R_STATE: u64 = 24;
const CONSISTENT: u32 = 0;
const L_NAME: u64 = 8;
const L_NEXT: u64 = 24;
/// A path of `PATH_MAX` bytes, each one escaped, fits.
const LONGEST_URI: usize = 16 * 1024;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CodeObject {
    /// `file://PATH#offset=N&size=N` or `memory://PID#offset=N&size=N`.
    pub uri: String,
    /// What is added to its ELF addresses.
    pub load_address: u64,
}

/// What to do with a host thread that hit a breakpoint of [`Host::insert_breakpoint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreakpointAction {
    Resume,
    /// Keep it stopped until an [`Event::BreakpointResume`] names it.
    Halt,
}

impl<H: Host> Process<H> {
    pub fn code_objects(&mut self) -> Result<Vec<CodeObjectId>> {
        unless_exited(self.operation(Self::update_code_objects))?;
        Ok(self.code_objects.ids())
    }

    pub fn code_object(&self, id: CodeObjectId) -> Result<&CodeObject> {
        self.code_objects.find(id)
    }

    pub fn owns_breakpoint(&self, id: BreakpointId) -> bool {
        self.runtime.breakpoint == Some(id)
    }

    /// `thread` is any number of the caller's, and comes back in the event.
    pub fn breakpoint_hit(&mut self, breakpoint: BreakpointId, thread: u64) -> Result<BreakpointAction> {
        if !self.owns_breakpoint(breakpoint) {
            return Err(Error::Unknown(Object::Breakpoint));
        }
        self.code_objects()?;
        if !std::mem::take(&mut self.runtime.code_objects_changed) {
            return Ok(BreakpointAction::Resume);
        }
        self.events
            .push_with_sequel(Event::CodeObjectsUpdated, Event::BreakpointResume { breakpoint, thread });
        Ok(BreakpointAction::Halt)
    }

    pub(super) fn update_code_objects(&mut self) -> Result<()> {
        if !self.is_loaded() || !self.is_list_consistent()? {
            return Ok(());
        }
        let mut listed = Vec::new();
        let walk = self.walk(&mut listed);
        // A running process may have begun to change the list under us.
        if !self.is_list_consistent()? {
            return Ok(());
        }
        match walk {
            Ok(None) => {}
            Ok(Some(fault)) => self.target.warn(&format!("the list of code objects {fault}")),
            Err(error @ Error::MemoryAccess(_)) => {
                self.target.warn(&format!("the list of code objects is broken: {error}"));
            }
            Err(error) => return Err(error),
        }
        let mut new: BTreeSet<_> = listed.iter().collect();
        let count = self.code_objects.len();
        self.code_objects.retain(|_, known| new.remove(known));
        self.runtime.code_objects_changed |= count != self.code_objects.len() || !new.is_empty();
        for object in listed.iter().filter(|object| new.remove(object)) {
            self.code_objects.add(object.clone());
        }
        Ok(())
    }

    fn is_list_consistent(&mut self) -> Result<bool> {
        Ok(self.target.u32(self.runtime.r_debug + R_STATE)? == CONSISTENT)
    }

    /// Lists as far as it can, and returns what was wrong if that isn't the end.
    fn walk(&mut self, listed: &mut Vec<CodeObject>) -> Result<Option<&'static str>> {
        let mut seen = BTreeSet::new();
        let mut link = self.target.u64(self.runtime.r_debug + R_MAP)?;
        while link != 0 {
            if !seen.insert(link) {
                return Ok(Some("runs in a circle"));
            }
            let load_address = self.target.u64(link)?;
            let name = self.target.u64(link.wrapping_add(L_NAME))?;
            let Some(uri) = self.read_uri(name)? else { return Ok(Some("has a name with no end")) };
            listed.push(CodeObject { uri, load_address });
            link = self.target.u64(link.wrapping_add(L_NEXT))?;
        }
        Ok(None)
    }

    fn read_uri(&mut self, address: u64) -> Result<Option<String>> {
        let (mut text, mut chunk) = (Vec::new(), [0; 256]);
        while text.len() < LONGEST_URI {
            let count = self.target.read_some(address.wrapping_add(text.len() as u64), &mut chunk)?;
            let end = chunk[..count].iter().position(|&byte| byte == 0);
            text.extend_from_slice(&chunk[..end.unwrap_or(count)]);
            if end.is_some() {
                return Ok(Some(String::from_utf8_lossy(&text).into_owned()));
            }
        }
        Ok(None)
    }
}
