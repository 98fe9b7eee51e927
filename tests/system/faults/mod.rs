//! A machine that is short of something, and users who are not to be trusted.

mod commands;
mod disk;
mod secure;
mod shortages;
mod strangers;
mod trial;
