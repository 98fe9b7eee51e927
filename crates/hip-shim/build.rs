fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libwavetap_hip.so");
    // The SDK keeps pointers into the tables.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // The exports address the tables relative to themselves.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic");
    println!("cargo::rerun-if-changed=build.rs");
}
