// Copies and fills, which the runtimes do with the copy engine, with kernels of their own or on the host.
#include "check.h"

using Bytes = std::vector<uint8_t>;

static Bytes noisy_bytes(size_t count) { return table<uint8_t>(count, noise); }

CHECK(copies, of_odd_sizes_and_alignments) {
    const size_t room = 300000;
    const Bytes sent = noisy_bytes(room);
    Array<uint8_t> source(sent), target(room);
    Bytes expected(room);
    unsigned round = 0;
    for (size_t size : {1, 3, 16, 63, 257, 4096, 4099, 70001, 262144})
        for (bool from_host : {false, true})
            for (bool aligned : {false, true}) {
                size_t from = noise(round++) % 100 << 4 * aligned, to = noise(round++) % 100 << 4 * aligned;
                HIP(hipMemcpy(target.get() + to, (from_host ? sent.data() : source.get()) + from, size, hipMemcpyDefault));
                memcpy(&expected[to], &sent[from], size);
                EXPECT(fetch(target.get() + to, size), Bytes(&sent[from], &sent[from + size]));
                EXPECT(target.read(), expected);
            }
}

CHECK(copies, fills_of_every_width) {
    const size_t room = 100000;
    Array<uint8_t> target(room);
    Bytes expected(room);
    uint32_t value = 0;
    for (size_t count : {20001, 4096, 257, 17, 9})
        for (size_t width : {1, 2, 4}) {
            value = noise(value);
            size_t first = value % 29 * width;
            uint8_t *place = target.get() + first;
            HIP(width == 1 ? hipMemset(place, uint8_t(value), count)
                : width == 2 ? hipMemsetD16(place, uint16_t(value), count) : hipMemsetD32(place, value, count));
            for (size_t i = 0; i < count; i++) memcpy(&expected[first + i * width], &value, width);
            EXPECT(target.read(), expected);
        }
}

// A box of bytes within a pitched array.
struct Box {
    size_t pitch, rows;
    hipPos corner;

    size_t at(size_t x, size_t y, size_t z) const { return ((corner.z + z) * rows + corner.y + y) * pitch + corner.x + x; }
    hipPitchedPtr in(const void *memory) const { return make_hipPitchedPtr((void *)memory, pitch, pitch, rows); }
};

template <typename Visit> void each_byte(hipExtent size, Visit visit) {
    for (size_t z = 0; z < size.depth; z++)
        for (size_t y = 0; y < size.height; y++)
            for (size_t x = 0; x < size.width; x++) visit(x, y, z);
}

static void copy_box(void *to, Box to_box, const void *from, Box from_box, hipExtent size, hipMemcpyKind kind) {
    if (size.depth == 1) {
        HIP(hipMemcpy2D((char *)to + to_box.at(0, 0, 0), to_box.pitch, (const char *)from + from_box.at(0, 0, 0),
                        from_box.pitch, size.width, size.height, kind));
        return;
    }
    hipMemcpy3DParms copy{};
    copy.srcPtr = from_box.in(from), copy.srcPos = from_box.corner;
    copy.dstPtr = to_box.in(to), copy.dstPos = to_box.corner;
    copy.extent = size, copy.kind = kind;
    HIP(hipMemcpy3D(&copy));
}

// From the host to the GPU, across it and back, through boxes that all differ.
static void check_boxes(hipExtent size, size_t pitch, bool pinned) {
    const size_t room = 1 << 16;
    const Box boxes[] = {{pitch, 12, {4, 1, 0}}, {pitch + 64, 11, {0, 2, 1}}, {pitch + 8, 13, {3, 0, 2}}, {pitch, 10, {8, 1, 1}}};
    const Bytes sent = noisy_bytes(room);
    Bytes pageable(2 * room), expected(room);
    uint8_t *host = pageable.data();
    if (pinned) HIP(hipHostMalloc((void **)&host, 2 * room, 0));
    memcpy(host, sent.data(), room), memset(host + room, 0, room);
    Array<uint8_t> first(room), second(room);
    copy_box(first.get(), boxes[1], host, boxes[0], size, hipMemcpyHostToDevice);
    copy_box(second.get(), boxes[2], first.get(), boxes[1], size, hipMemcpyDeviceToDevice);
    copy_box(host + room, boxes[3], second.get(), boxes[2], size, hipMemcpyDeviceToHost);
    FINISH();
    const Bytes got[] = {first.read(), second.read(), Bytes(host + room, host + 2 * room)};
    for (int step = 0; step < 3; step++) {
        expected.assign(room, 0);
        each_byte(size, [&](auto... place) { expected[boxes[step + 1].at(place...)] = sent[boxes[0].at(place...)]; });
        EXPECT(got[step], expected);
    }
    if (pinned) HIP(hipHostFree(host));
}

CHECK(copies, rectangles) {
    for (bool pinned : {false, true}) check_boxes({101, 7, 1}, 131, pinned), check_boxes({128, 9, 1}, 256, pinned);
}

CHECK(copies, boxes) {
    for (bool pinned : {false, true}) check_boxes({37, 5, 3}, 51, pinned), check_boxes({64, 8, 4}, 128, pinned);
}

CHECK(copies, fills_of_rectangles_and_boxes) {
    const Box box{96, 6, {0, 0, 0}};
    Array<uint8_t> target(96 * 6 * 4);
    Bytes expected(96 * 6 * 4);
    HIP(hipMemset3D(box.in(target.get()), 7, {72, 6, 3}));
    each_byte({72, 6, 3}, [&](auto... place) { expected[box.at(place...)] = 7; });
    HIP(hipMemset2D(target.get(), 96, 9, 41, 5));
    each_byte({41, 5, 1}, [&](auto... place) { expected[box.at(place...)] = 9; });
    EXPECT(target.read(), expected);
}

CHECK(copies, between_gpus) {
    for (size_t size : {5, 100003}) {
        const Bytes sent = noisy_bytes(size);
        Array<uint8_t> here(sent);
        HIP(hipSetDevice(1));
        Array<uint8_t> there(size);
        HIP(hipMemcpyPeer(there.get(), 1, here.get(), 0, size));
        EXPECT(there.read(), sent);
        HIP(hipSetDevice(0));
    }
}
