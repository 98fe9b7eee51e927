fn main() {
    wavetap_link::name("librocprofiler-sdk-rocpd.so.1");
}
