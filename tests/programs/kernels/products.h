// Products of matrices in row-major order: (rows x inner) times (inner x columns).
#pragma once
#include <hip/hip_runtime.h>

struct Shape {
    unsigned rows, inner, columns;
};

template <typename T> __global__ void multiply_naively(const T *a, const T *b, T *c, Shape shape) {
    unsigned row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= shape.rows || column >= shape.columns) return;
    T sum = 0;
    for (unsigned k = 0; k < shape.inner; k++) sum += a[row * shape.inner + k] * b[k * shape.columns + column];
    c[row * shape.columns + column] = sum;
}

constexpr unsigned tile = 16;

template <typename T> __global__ void multiply_in_tiles(const T *a, const T *b, T *c, Shape shape) {
    __shared__ T left[tile][tile], right[tile][tile];
    unsigned x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
    T sum = 0;
    for (unsigned first = 0; first < shape.inner; first += tile) {
        left[y][x] = row < shape.rows && first + x < shape.inner ? a[row * shape.inner + first + x] : 0;
        right[y][x] = column < shape.columns && first + y < shape.inner ? b[(first + y) * shape.columns + column] : 0;
        __syncthreads();
        for (unsigned k = 0; k < tile; k++) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < shape.rows && column < shape.columns) c[row * shape.columns + column] = sum;
}
