//! Made-up captures, whose every figure is known, through the real writer and reader.

mod diff;
mod findings;
mod page;
mod scale;
mod scene;
mod tables;
