//! What both ends of KFD's debug interface share.
//!
//! A debugger is another process with this library, and its target's threads may all be stopped. So
//! its driver ([`driver::debug`](crate::driver)) sends each request to the target's device, which
//! answers between two steps.
//!
//! | module | has |
//! |---|---|
//! | [`message`] | the operations, and how they travel |
//! | [`socket`] | what they travel through |
//! | [`ledger`] | one session's exceptions, and the operations that need no chip |
//! | [`process`] | who traces whom |

pub mod ledger;
pub mod message;
pub mod process;
pub mod socket;
