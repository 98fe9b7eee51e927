// The device libraries' functions against the host's in `long double`, within the error that OpenCL allows them.
#include "operands.h"

// X(allowed error in units of the last place, expression)
#define FUNCTIONS(X)                                                                                        \
    X(3, sqrt(a)) X(2, cbrt(a)) X(4, hypot(a, b)) X(3, exp(a)) X(3, exp2(a)) X(3, expm1(a)) X(3, log(a))      \
    X(3, log2(a)) X(3, log10(a)) X(2, log1p(a)) X(16, pow(a, b)) X(4, sin(a)) X(4, cos(a)) X(5, tan(a))       \
    X(4, asin(a)) X(5, atan(a)) X(6, atan2(a, b)) X(4, sinh(a)) X(5, tanh(a)) X(4, acosh(a)) X(16, erf(a))    \
    X(16, erfc(a)) X(0.5, remainder(a, b))

#define ALLOWANCE(error, expression) {error, #expression},
#define CALL(error, expression) *out++ = std::expression;

struct Allowance {
    double error;
    const char *name;
};

constexpr Allowance allowances[] = {FUNCTIONS(ALLOWANCE)};
constexpr size_t function_count = std::size(allowances);

template <typename T> __global__ void call_all(const Operands<T> *in, T *out, unsigned count) {
    if (thread_number() >= count) return;
    T a = in[thread_number()].a, b = in[thread_number()].b;
    out += thread_number() * function_count;
    FUNCTIONS(CALL)
}

template <typename T> bool is_near(T got, long double exact, double error) {
    if (std::isnan(exact) || std::isnan(got)) return std::isnan(exact) && std::isnan(got);
    if (got == T(exact)) return true;
    int exponent = std::max(std::ilogb(exact), std::numeric_limits<T>::min_exponent - 1);
    return std::isfinite(exact) && std::fabs(got - exact) <= error * std::ldexp(1.0L, exponent - std::numeric_limits<T>::digits + 1);
}

template <typename T> void check_functions() {
    auto operands = edgy_operands<T>();
    Array<Operands<T>> in(operands);
    Array<T> results(operands.size() * function_count);
    call_all<<<(operands.size() + 127) / 128, 128>>>(in.get(), results.get(), operands.size());
    std::vector<T> got = results.read();
    for (size_t i = 0; i < operands.size(); i++) {
        long double a = operands[i].a, b = operands[i].b, exact[function_count], *out = exact;
        FUNCTIONS(CALL)
        for (size_t n = 0; n < function_count; n++) {
            T result = got[i * function_count + n];
            if (!is_near(result, exact[n], allowances[n].error)) reject(allowances[n].name, operands[i], result, T(exact[n]));
        }
    }
}

CHECK(functions, of_floats) { check_functions<float>(); }
CHECK(functions, of_doubles) { check_functions<double>(); }

// These are little more than one instruction each, and good only to a distance.
CHECK(functions, fast_forms) {
    auto argument = [](unsigned i) { return 0.01f + i / 4 * 0.03f; };
    auto got = on_gpu<float>(1000, [=] __device__(unsigned i) {
        float x = argument(i);
        return i % 4 == 0 ? __sinf(x) : i % 4 == 1 ? __cosf(x) : i % 4 == 2 ? __expf(-x) : __logf(x) * rsqrtf(x + 1);
    });
    for (unsigned i = 0; i < got.size(); i++) {
        double x = argument(i), exact[] = {sin(x), cos(x), exp(-x), log(x) / sqrt(x + 1)};
        REQUIRE(fabs(got[i] - exact[i % 4]) < 2e-6);
    }
}
