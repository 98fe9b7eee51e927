fn main() {
    wavetap_link::name("libwavetap_kokkos.so");
    wavetap_link::needs("librocprofiler-sdk-roctx.so.1");
}
