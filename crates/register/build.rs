fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,librocprofiler-register.so.0");
    // The registrations and their ids must outlive any one runtime that links this library.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    println!("cargo::rerun-if-changed=build.rs");
}
