//! Thread-locals for hot paths.
//!
//! In a shared library, Rust's own call `__tls_get_addr` at each use. These use a TLS descriptor,
//! which is a third of the work, and which unlike the initial-exec model can't make `dlopen` fail.
#![allow(unsafe_code)]

/// Declares `NAME: Local<T>` in a module. Each thread's value starts as zero bytes, and is never dropped.
#[macro_export]
macro_rules! local {
    ($(#[$attribute:meta])* static $name:ident: $type:ty;) => {
        $crate::local!(@storage $name: $type);
        $(#[$attribute])*
        const $name: $crate::local::Local<$type> = $crate::local!(@access $name: $type);
    };
    (@symbol $name:ident) => {
        concat!("\"", module_path!(), "::", stringify!($name), "\"")
    };
    (@storage $name:ident: $type:ty) => {
        ::std::arch::global_asm!(
            concat!(".pushsection .tbss.", stringify!($name), ", \"awT\", @nobits"),
            concat!(".globl ", $crate::local!(@symbol $name)),
            concat!(".hidden ", $crate::local!(@symbol $name)),
            ".balign {align}",
            concat!($crate::local!(@symbol $name), ": .zero {size}"),
            ".popsection",
            align = const align_of::<$type>(),
            size = const size_of::<$type>(),
            options(att_syntax),
        );
    };
    (@access $name:ident: $type:ty) => {{
        #[allow(unsafe_code)]
        #[inline(always)]
        fn address() -> *const $type {
            // SAFETY: the compiler rejects this constant unless zeros are a valid value.
            const _: $type = unsafe { ::std::mem::zeroed() };
            let address;
            // SAFETY: this is the ABI's sequence. The call keeps every register but `rax`, except that
            // glibc before 2.40 may change the vector registers at a thread's first use.
            unsafe {
                ::std::arch::asm!(
                    concat!("leaq ", $crate::local!(@symbol $name), "@TLSDESC(%rip), %rax"),
                    concat!("call *", $crate::local!(@symbol $name), "@TLSCALL(%rax)"),
                    "addq %fs:0, %rax",
                    out("rax") address,
                    out("xmm0") _, out("xmm1") _, out("xmm2") _, out("xmm3") _,
                    out("xmm4") _, out("xmm5") _, out("xmm6") _, out("xmm7") _,
                    out("xmm8") _, out("xmm9") _, out("xmm10") _, out("xmm11") _,
                    out("xmm12") _, out("xmm13") _, out("xmm14") _, out("xmm15") _,
                    options(att_syntax, pure, nomem),
                );
            }
            address
        }
        #[allow(unsafe_code)]
        // SAFETY: the storage has the type's size and alignment, and each thread has its own.
        let local = unsafe { $crate::local::Local::new(address) };
        local
    }};
}

pub struct Local<T>(fn() -> *const T);

impl<T> Local<T> {
    /// # Safety
    /// `address` gives a valid `T` that is the calling thread's own, for that thread's life.
    #[doc(hidden)]
    pub const unsafe fn new(address: fn() -> *const T) -> Self {
        Self(address)
    }

    #[inline(always)]
    pub fn with<R>(&self, body: impl FnOnce(&T) -> R) -> R {
        // SAFETY: see `new`.
        body(unsafe { &*self.0() })
    }
}

impl<T: Copy> Local<std::cell::Cell<T>> {
    #[inline(always)]
    pub fn get(&self) -> T {
        self.with(|cell| cell.get())
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        self.with(|cell| cell.set(value));
    }

    #[inline(always)]
    pub fn replace(&self, value: T) -> T {
        self.with(|cell| cell.replace(value))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    local! { static FIRST: Cell<u8>; }
    local! { static SECOND: Cell<[u64; 3]>; }

    #[test]
    fn each_thread_has_its_own_value_of_each_and_it_starts_at_zero() {
        FIRST.set(7);
        SECOND.set([1, 2, 3]);
        let elsewhere = std::thread::spawn(|| (FIRST.replace(9), SECOND.replace([9; 3]))).join().unwrap();
        assert_eq!(elsewhere, (0, [0; 3]));
        assert_eq!((FIRST.get(), SECOND.get()), (7, [1, 2, 3]));
    }
}
