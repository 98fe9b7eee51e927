//! Ids, and the tables that they index. No id is 0, and none is used twice in a debugger's life,
//! so an id also says which process its object is of.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Object, Result};

pub(crate) trait Id: Copy + Ord {
    const OBJECT: Object;
    fn fresh() -> Self;
}

macro_rules! ids {
    ($($name:ident $object:ident),+) => {$(
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u64);

        impl Id for $name {
            const OBJECT: Object = Object::$object;

            fn fresh() -> Self {
                static NEXT: AtomicU64 = AtomicU64::new(1);
                Self(NEXT.fetch_add(1, Ordering::Relaxed))
            }
        }
    )+};
}

ids!(
    AgentId Agent, BreakpointId Breakpoint, CodeObjectId CodeObject, DispatchId Dispatch,
    DisplacedStepId DisplacedStep, EventId Event, QueueId Queue, WatchpointId Watchpoint, WaveId Wave,
    WorkgroupId Workgroup
);

/// Objects in the order in which they were found.
pub(crate) struct Table<I, T>(BTreeMap<I, T>);

impl<I: Id, T> Table<I, T> {
    pub fn add(&mut self, object: T) -> I {
        let id = I::fresh();
        self.0.insert(id, object);
        id
    }

    pub fn find(&self, id: I) -> Result<&T> {
        self.0.get(&id).ok_or(Error::Unknown(I::OBJECT))
    }

    pub fn find_mut(&mut self, id: I) -> Result<&mut T> {
        self.0.get_mut(&id).ok_or(Error::Unknown(I::OBJECT))
    }

    pub fn ids(&self) -> Vec<I> {
        self.0.keys().copied().collect()
    }

    pub fn ids_where(&self, wanted: impl Fn(&T) -> bool) -> Vec<I> {
        self.0.iter().filter(|(_, object)| wanted(object)).map(|(&id, _)| id).collect()
    }

    pub fn first_where(&self, wanted: impl Fn(&T) -> bool) -> Option<I> {
        self.0.iter().find(|(_, object)| wanted(object)).map(|(&id, _)| id)
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = BTreeMap<I, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<I, T> DerefMut for Table<I, T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
