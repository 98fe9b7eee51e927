//! Every registration so far, in order. It only grows, and takes no lock.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use once_cell::race::OnceBox;

use crate::api::{Api, INSTANCES};
use crate::error::Error;
use crate::module::{Place, place_of};

const CAPACITY: usize = Api::COUNT * INSTANCES as usize;

/// What a runtime offers. Its pointers are kept as addresses, since only the SDK follows them.
#[derive(Debug)]
pub struct Offer {
    pub api: Api,
    pub import_function: usize,
    pub version: u32,
    pub tables: Vec<usize>,
}

#[derive(Debug)]
pub struct Registration {
    pub offer: Offer,
    pub instance: u64,
    /// The SDK has it, or is being given it.
    pub handed_over: AtomicBool,
    /// It is to be given to the SDK by the next thread that has the turn.
    pub due: AtomicBool,
    places: [Option<Place>; 2],
}

impl Registration {
    pub fn id(&self) -> u64 {
        self.offer.api.id(self.instance)
    }

    /// Whether its library was closed since, which leaves its tables dangling.
    pub fn is_unloaded(&self) -> bool {
        self.places.iter().zip(places(&self.offer)).any(|(then, now)| then.is_some() && *then != now)
    }
}

fn places(offer: &Offer) -> [Option<Place>; 2] {
    [place_of(offer.import_function), offer.tables.first().copied().and_then(place_of)]
}

pub struct Registry {
    instances: [AtomicU64; Api::COUNT],
    count: AtomicUsize,
    slots: [OnceBox<Registration>; CAPACITY],
}

impl Registry {
    pub const fn new() -> Self {
        Self {
            instances: [const { AtomicU64::new(0) }; Api::COUNT],
            count: AtomicUsize::new(0),
            slots: [const { OnceBox::new() }; CAPACITY],
        }
    }

    pub fn add(&self, offer: Offer) -> Result<&Registration, Error> {
        let instance = self.instances[offer.api.index()]
            .fetch_update(SeqCst, SeqCst, |taken| (taken < INSTANCES).then_some(taken + 1))
            .map_err(|_| Error::TooManyInstances)?;
        let (places, handed_over, due) = (places(&offer), false.into(), false.into());
        let registration = Box::new(Registration { offer, instance, handed_over, due, places });
        Ok(self.slots[self.count.fetch_add(1, SeqCst)].get_or_init(|| registration))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Registration> {
        self.slots.iter().filter_map(OnceBox::get)
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NAMES: [&CStr; 7] = [c"hsa", c"hip", c"roctx", c"hip_compiler", c"rccl", c"rocdecode", c"rocjpeg"];

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn in_any_order_an_id_decodes_to_its_api_and_instance(apis in prop::collection::vec(0..7usize, 0..100)) {
            let (registry, mut counts, mut ids) = (Registry::new(), [0; 7], Vec::new());
            for index in apis {
                let api = Api::named(NAMES[index]).unwrap();
                let id = registry.add(Offer { api, import_function: 0, version: 0, tables: vec![1] }).map(Registration::id);
                let expected = if counts[index] < 8 { Ok((index as u64, counts[index])) } else { Err(Error::TooManyInstances) };
                prop_assert_eq!(id.map(|id| (id >> 3, id & 7)), expected);
                counts[index] += 1;
                ids.extend(id);
            }
            prop_assert!(registry.iter().map(Registration::id).eq(ids));
        }
    }
}
