//! One row of data for each traced function, and the macros that hand the same rows to other code.
//!
//! `for_each_hip_runtime_call!(receiver)` invokes `receiver!` once, with every row of [`HIP_RUNTIME`] in
//! order. Each table has such a macro, and tokens after a comma are passed on ahead of the rows. A row is
//! an operation id and a signature in machine types: every pointer is `*mut c_void`, an enum is `u32`,
//! `bool` is `u8`, and a struct is its `#[repr(C)]` twin.
//!
//! ```
//! macro_rules! arities {
//!     ($($id:literal $name:ident($($argument:ident: $ty:ty),*) -> $returns:ty;)*) => {
//!         [$(<[&str]>::len(&[$(stringify!($argument)),*])),*]
//!     };
//! }
//! let arities = wavetap_abi::for_each_marker_core_call!(arities);
//! for call in wavetap_abi::calls::MARKER_CORE.calls {
//!     assert_eq!(arities[call.operation as usize], call.arguments.len());
//! }
//! ```

use core::ffi::CStr;

/// A runtime's dispatch table.
#[derive(Debug)]
pub struct Api {
    pub name: &'static str,
    /// The size of what precedes the function pointers: the table's size or its version.
    pub first_slot: usize,
    /// Indexed by operation id, which is also the slot. A runtime's own table may be shorter or longer.
    pub calls: &'static [Call],
}

/// A traced function.
#[derive(Debug)]
pub struct Call {
    pub name: &'static CStr,
    pub operation: u32,
    /// The byte offset of its pointer in the dispatch table.
    pub slot_offset: usize,
    pub returns: &'static Type,
    /// Offsets count from the start of the SDK's argument union, where the arguments form a C struct.
    pub arguments: &'static [Field],
    /// The size of that struct; 0 without arguments.
    pub arguments_size: usize,
}

/// An argument, or a member of a struct.
#[derive(Debug)]
pub struct Field {
    pub name: &'static CStr,
    pub offset: usize,
    pub ty: &'static Type,
}

/// A C type, in enough detail to print a value of it.
#[derive(Debug)]
pub struct Type {
    /// As C spells it.
    pub text: &'static CStr,
    pub size: usize,
    /// The levels of indirection in `text`.
    pub stars: u32,
    pub class: Class,
}

#[derive(Debug)]
pub enum Class {
    Void,
    Bool,
    Signed,
    Unsigned,
    Float,
    /// With the names of its values, if the description lists them.
    Enum(&'static [(u32, &'static CStr)]),
    /// `const char *`, which may be null.
    String,
    /// A pointer that cannot be followed: to `void`, a function or an opaque struct, or a handle.
    Address,
    /// A pointer to a value of this type. It may be null, and an output is only set once the call returns.
    Pointer(&'static Type),
    Struct(&'static [Field]),
    /// As many values of this type as fill the size.
    Array(&'static Type),
}

generated!("calls");
