fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,librocprofiler-sdk.so.1");
    // The runtimes' tables and our threads point into this library, and ROCr closes its tools.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // A second copy of the SDK must not have its own addresses bound to the first's.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-Bsymbolic");
}
